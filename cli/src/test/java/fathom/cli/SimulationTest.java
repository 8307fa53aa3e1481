package fathom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.Recovery;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs seeds of the {@link Simulation}. {@code -Dfathom.seeds=17-17} replays one. */
class SimulationTest {
  @Test
  void noStateIsLostOrCountedTwice() {
    String[] range = System.getProperty("fathom.seeds", "1-300").split("-");
    run(Long.parseLong(range[0]), Long.parseLong(range[1]));
  }

  @Test
  @Tag("slow")
  void noStateIsLostOrCountedTwiceInTenThousandSeeds() {
    run(1, 10_000);
  }

  /** A coordinator that had claimed nothing let a worker go in the epoch of another. */
  @Test
  void aStaleCoordinatorEndsNoOthersEpoch() {
    run(4151, 4151);
  }

  /** A claim was damaged, and a late command of its epoch met the same number again. */
  @Test
  void noEpochIsUsedTwice() {
    run(5564, 5564);
  }

  @Test
  void aSeedReplaysItsRun() {
    for (long seed = 1; seed <= 10; seed++) {
      var first = new Simulation(seed);
      var second = new Simulation(seed);
      assertThat(first.run().recoveries()).isEqualTo(second.run().recoveries());
      assertThat(first.story).hasSizeGreaterThan(5).isEqualTo(second.story);
    }
  }

  private static void run(long firstSeed, long lastSeed) {
    long fromCheckpoints = 0;
    for (long seed = firstSeed; seed <= lastSeed; seed++) {
      var simulation = new Simulation(seed);
      try {
        List<Recovery> recoveries = simulation.run().recoveries();
        fromCheckpoints += recoveries.stream().filter(recovery -> recovery.depth() > 0).count();
      } catch (AssertionError | RuntimeException e) {
        List<String> story = simulation.story;
        String end = String.join("\n", story.subList(Math.max(0, story.size() - 40), story.size()));
        throw new AssertionError("seed " + seed + ": " + e + "\nafter\n" + end, e);
      }
    }
    System.out.printf(
        "Seeds %d to %d went on from %d checkpoints.%n", firstSeed, lastSeed, fromCheckpoints);
    assertThat(fromCheckpoints).isGreaterThanOrEqualTo((lastSeed - firstSeed) / 10);
  }
}
