package fathom.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import fathom.protocol.Recovery;
import fathom.protocol.Result;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs seeds of the {@link FaultSimulation}. {@code -Dfathom.seeds=17-17} replays one. */
class FaultSimulationTest {
  @Test
  void noStateIsLostOrCountedTwice() {
    run("1-300", false);
  }

  @Test
  void jobsThatShareWorkersLoseNoState() {
    String[] range = System.getProperty("fathom.seeds", "1-40").split("-");
    share(Long.parseLong(range[0]), Long.parseLong(range[1]));
  }

  @Test
  @Tag("slow")
  void jobsThatShareWorkersLoseNoStateInThreeThousandSeeds() {
    share(1, 3000);
  }

  @Test
  void noStateIsLostInADeepSpaceWhoseRoundsAreJoined() {
    long joined = 0;
    for (long seed = 1; seed <= 12; seed++) {
      var simulation = new FaultSimulation(seed, false, true);
      simulation.run();
      joined += count(simulation, " Advance ");
    }
    assertThat(joined).isGreaterThan(100);
  }

  @Test
  void noFairCycleIsLostOrMadeUp() {
    run("1-60", true);
  }

  @Test
  void aSearchThatKeepsGoingLosesNoViolation() {
    long resumed = 0;
    for (long seed = 1; seed <= Long.getLong("fathom.rounds", 60); seed++) {
      var simulation = new FaultSimulation(seed, seed % 3 == 0, seed % 20 == 1).keepingGoing();
      Result result = assertDoesNotThrow(simulation::run, "seed " + seed);
      if (result.violations().size() > 1) {
        resumed += result.recoveries().stream().filter(it -> it.depth() > 0).count();
      }
    }
    assertThat(resumed).isGreaterThan(10);
  }

  @Test
  @Tag("slow")
  void noFairCycleIsLostOrMadeUpInTwoThousandSeeds() {
    run(1, 2000, true);
  }

  @Test
  @Tag("slow")
  void noStateIsLostOrCountedTwiceInTenThousandSeeds() {
    run(1, 10_000, false);
  }

  @Test
  void aSeedReplaysItsRun() {
    for (long seed = 1; seed <= 10; seed++) {
      var first = seed < 3 ? new FaultSimulation(seed) : new FaultSimulation(seed, seed > 7);
      var second = seed < 3 ? new FaultSimulation(seed) : new FaultSimulation(seed, seed > 7);
      assertThat(first.run().recoveries()).isEqualTo(second.run().recoveries());
      assertThat(first.story).hasSizeGreaterThan(5).isEqualTo(second.story);
    }
  }

  private static void run(String usualSeeds, boolean hasLiveness) {
    String[] range = System.getProperty("fathom.seeds", usualSeeds).split("-");
    run(Long.parseLong(range[0]), Long.parseLong(range[1]), hasLiveness);
  }

  private static void run(long firstSeed, long lastSeed, boolean hasLiveness) {
    long fromSuspects = 0;
    long fromCheckpoints = 0;
    long fromKept = 0;
    long loans = 0;
    long gains = 0;
    long stays = 0;
    for (long seed = firstSeed; seed <= lastSeed; seed++) {
      var simulation = new FaultSimulation(seed, hasLiveness);
      try {
        List<Recovery> recoveries = simulation.run().recoveries();
        fromCheckpoints += recoveries.stream().filter(recovery -> recovery.depth() > 0).count();
        fromSuspects += count(simulation, " Resume ");
        fromKept += count(simulation, " keeps states again");
        loans += count(simulation, " Rebalance ");
        gains += count(simulation, " gains shards");
        stays += count(simulation, " stays");
      } catch (AssertionError | RuntimeException e) {
        throw failure(seed, simulation, e);
      }
    }
    System.out.printf(
        "Seeds %d to %d went on from %d checkpoints. Workers kept shards %d times, and gained others in %d.%n",
        firstSeed, lastSeed, fromCheckpoints, stays + gains, gains);
    assertThat(Math.min(gains, stays)).isGreaterThanOrEqualTo((lastSeed - firstSeed) / 20);
    assertThat(fromCheckpoints).isGreaterThanOrEqualTo((lastSeed - firstSeed) / 10);
    assertThat(fromSuspects).isGreaterThanOrEqualTo(hasLiveness ? (lastSeed - firstSeed) / 50 : 0);
    assertThat(Math.min(fromKept, loans))
        .isGreaterThanOrEqualTo(hasLiveness ? 0 : (lastSeed - firstSeed) / 10);
  }

  private static void share(long firstSeed, long lastSeed) {
    long jobs = 0;
    long recalls = 0;
    long onSides = 0;
    long gains = 0;
    for (long seed = firstSeed; seed <= lastSeed; seed++) {
      var simulation = new FaultSimulation(seed);
      try {
        simulation.run();
      } catch (AssertionError | RuntimeException e) {
        throw failure(seed, simulation, e);
      }
      jobs += simulation.jobs.size();
      recalls += count(simulation, " is to give up worker");
      onSides += count(simulation, " is to give up side");
      gains += count(simulation, " gains shards");
    }
    System.out.printf(
        "Seeds %d to %d ran %d jobs, which gave up %d workers and %d side processes. Workers added shards to their own %d times.%n",
        firstSeed, lastSeed, jobs, recalls, onSides, gains);
    assertThat(Math.min(recalls, onSides)).isGreaterThanOrEqualTo((lastSeed - firstSeed) / 10);
  }

  private static AssertionError failure(long seed, FaultSimulation simulation, Throwable cause) {
    List<String> story = simulation.story;
    String end = String.join("\n", story.subList(Math.max(0, story.size() - 40), story.size()));
    return new AssertionError("seed " + seed + ": " + cause + "\nafter\n" + end, cause);
  }

  private static long count(FaultSimulation simulation, String event) {
    return simulation.story.stream().filter(line -> line.contains(event)).count();
  }
}
