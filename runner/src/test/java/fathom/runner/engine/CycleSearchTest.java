package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.round.RunPolicy.CycleChecks;
import fathom.model.EdgeGuard;
import fathom.model.Liveness;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.model.toy.FairGraphs;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The search for fair cycles on real workers, with threads, sockets and files. */
class CycleSearchTest {
  private static final Path RANDOM_DIR = Path.of("target", "random-cycles");
  private static final long AMPLE_BYTES = 128 << 20;

  /** Leaves the graph four pages, and the log and the messages next to nothing. */
  private static final long TINY_BYTES = 200 << 10;

  private static final Verdict LIVENESS = Verdict.of(Outcome.LIVENESS);
  private static final CycleChecks SHARDED = new CycleChecks(Long.MAX_VALUE, false);
  private static final EdgeGuard MOVES = new EdgeGuard.Atom(0, true);
  private static final EdgeGuard CAN_CLIMB = new EdgeGuard.Atom(1, true);
  private static final EdgeGuard CLIMBS = new EdgeGuard.Atom(2, true);
  private static final Pair WEAK =
      new Pair(EdgeGuard.TRUE, EdgeGuard.any(List.of(CAN_CLIMB.negate(), CLIMBS)));
  private static final Pair STRONG = new Pair(CAN_CLIMB, CLIMBS);

  @TempDir Path dir;

  @Property(tries = 120, seed = "1")
  void agreesWithAPlainSearch(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int workers, @ForAll boolean gathers)
      throws Exception {
    var random = new Random(seed + workers);
    Graph graph = new FairGraphs(random).next(2 + random.nextInt(80));
    int maxDepth = random.nextInt(4) == 0 ? 1 + random.nextInt(12) : Job.UNBOUNDED;
    var cycleChecks = new CycleChecks(1 + random.nextInt(100), gathers);
    Result result = search(graph, maxDepth, scratch(workers, cycleChecks), AMPLE_BYTES, RANDOM_DIR);

    CycleOracle.assertAgrees(graph, maxDepth, result);
    Statistics.collect(kindOf(result));
    Statistics.coverage(
        kinds ->
            List.of("ok", "stutters", "cycles").forEach(k -> kinds.check(k).count(n -> n > 5)));
  }

  @Property(tries = 8, seed = "2")
  void agreesInTinyMemory(@ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int workers)
      throws Exception {
    var random = new Random(seed + workers);
    Graph graph = new FairGraphs(random).next(1000 + random.nextInt(1000));
    Result result =
        search(graph, Job.UNBOUNDED, scratch(workers, CycleChecks.AT_END), TINY_BYTES, RANDOM_DIR);

    CycleOracle.assertAgrees(graph, Job.UNBOUNDED, result);
    assertThat(result.workers()).allMatch(worker -> worker.usage().diskBytes() == 0);
  }

  /** These graphs keep several threads busy, so that their searches meet. */
  @Property(tries = 12, seed = "3")
  void theLassoDoesNotDependOnTheThreads(@ForAll long seed, @ForAll boolean gathers)
      throws Exception {
    var random = new Random(seed);
    Graph graph = new FairGraphs(random).next(3000 + random.nextInt(6000));
    RunPolicy policy = scratch(1, new CycleChecks(Long.MAX_VALUE, gathers));
    Job job = ToyCluster.job("", Job.UNBOUNDED);
    Result one = ToyCluster.searchOnThreads(graph, job, policy, 1, AMPLE_BYTES, RANDOM_DIR);
    Result many = ToyCluster.searchOnThreads(graph, job, policy, 5, AMPLE_BYTES, RANDOM_DIR);
    CycleOracle.assertAgrees(graph, Job.UNBOUNDED, many);
    assertThat(many.violations()).isEqualTo(one.violations());
  }

  @Property(tries = 20, seed = "4")
  void manyWorkersTryAWideGraphWhereItLiesAndGiveTheLassoOfOne(@ForAll long seed) throws Exception {
    var random = new Random(seed);
    Graph graph = new FairGraphs(random).next(2 + random.nextInt(300));
    RunPolicy allWide = scratch(4, CycleChecks.AT_END).withWideStates(1);
    Result shared = search(graph, Job.UNBOUNDED, allWide, AMPLE_BYTES, RANDOM_DIR);
    Result alone =
        search(graph, Job.UNBOUNDED, scratch(1, CycleChecks.AT_END), AMPLE_BYTES, RANDOM_DIR);
    CycleOracle.assertAgrees(graph, Job.UNBOUNDED, shared);
    assertThat(shared.violations()).isEqualTo(alone.violations());
  }

  @Test
  void aGraphThatTakesTooManySuperstepsIsGatheredHalfway() throws Exception {
    RunPolicy allWide = scratch(4, CycleChecks.AT_END).withWideStates(1);
    Result strong = search(tower(100, 5, STRONG), Job.UNBOUNDED, allWide, AMPLE_BYTES, dir);
    Result weak = search(tower(100, 5, WEAK), Job.UNBOUNDED, allWide, AMPLE_BYTES, dir);
    assertThat(List.of(strong.verdict(), weak.verdict())).containsExactly(Verdict.OK, LIVENESS);
    assertThat(strong.recoveries()).isEmpty();
  }

  private static String kindOf(Result result) {
    if (result.violations().isEmpty()) {
      return result.verdict().name();
    }
    Trace trace = result.violations().get(0).trace();
    return trace.loop() == trace.steps().size() - 1 ? "stutters" : "cycles";
  }

  /**
   * A tower of rings, each of which can be left for the next from its first state alone. So weak
   * fairness lets a behaviour circle for ever, and strong fairness does not. The top has no ring.
   */
  private static Graph tower(int floors, int ring, Pair climbing) {
    int top = floors * ring;
    var graph =
        new Graph(
            new int[] {0},
            n -> {
              int around = n - n % ring + (n + 1) % ring;
              return n == top
                  ? new int[0]
                  : n % ring == 0 ? new int[] {around, n + ring} : new int[] {around};
            });
    graph.labels =
        (from, to) ->
            new long[] {
              (from != to ? 1 : 0) | (from % ring == 0 ? 2 : 0) | (to == from + ring ? 4 : 0)
            };
    var anything = List.of(new Transition(0, EdgeGuard.TRUE, 0, 0));
    List<Pair> pairs = List.of(new Pair(EdgeGuard.TRUE, MOVES), climbing);
    graph.liveness =
        new Liveness(
            1, List.of(new Pattern("Top", 1, List.of(0), anything, EdgeGuard.TRUE, pairs)));
    return graph;
  }

  @Test
  void strongFairnessHoldsWhereWeakFairnessGivesTheFirstRing() throws Exception {
    for (CycleChecks cycleChecks : List.of(CycleChecks.AT_END, SHARDED)) {
      RunPolicy policy = scratch(2, cycleChecks);
      assertThat(search(tower(300, 5, STRONG), Job.UNBOUNDED, policy, AMPLE_BYTES, dir).verdict())
          .isEqualTo(Verdict.OK);
    }
    Result result =
        search(
            tower(300, 5, WEAK), Job.UNBOUNDED, scratch(2, CycleChecks.AT_END), AMPLE_BYTES, dir);
    Trace lasso = result.violations().get(0).trace();
    assertThat(lasso.steps())
        .extracting(Trace.Step::action)
        .containsExactly("0", "1", "2", "3", "4");
    assertThat(lasso.loop()).isZero();
  }

  @Test
  void aSpaceWithoutAnEndGivesItsLassoAtTheSameCountOnAnyWorkers() throws Exception {
    Graph endless = tower(100_000_000, 5, WEAK);
    Result alone =
        search(endless, Job.UNBOUNDED, scratch(1, new CycleChecks(500, true)), AMPLE_BYTES, dir);
    Result shared =
        search(endless, Job.UNBOUNDED, scratch(3, new CycleChecks(500, false)), AMPLE_BYTES, dir);

    assertThat(List.of(alone.verdict(), shared.verdict())).containsOnly(LIVENESS);
    assertThat(shared.distinct()).isEqualTo(alone.distinct()).isBetween(500L, 520L);
  }

  @Test
  void aBoundedRunFindsOnlyTheCyclesItHasExpandedAndGoesDeeperOnOtherWorkers() throws Exception {
    Graph graph = tower(3, 5, WEAK);
    assertThat(search(graph, 5, resuming(2, null), AMPLE_BYTES, dir).verdict())
        .isEqualTo(Verdict.BOUNDED);
    Result deeper = search(graph, 6, resuming(3, null), AMPLE_BYTES, dir);

    assertThat(deeper.verdict()).isEqualTo(LIVENESS);
    assertThat(deeper.recoveries().get(0).depth()).isEqualTo(5);
  }

  @Test
  void aCheckpointWithoutEdgesIsRefused() throws Exception {
    Graph graph = tower(1, 5, WEAK);
    Liveness liveness = graph.liveness;
    graph.liveness = Liveness.NONE;
    search(graph, 4, resuming(1, null), AMPLE_BYTES, dir);
    graph.liveness = liveness;
    Result result = search(graph, Job.UNBOUNDED, resuming(1, null), AMPLE_BYTES, dir);

    assertThat(result.verdict()).isEqualTo(Verdict.FAILED);
    assertThat(result.problem().message()).isEqualTo("the checkpoint's counts do not add up");
  }

  @Test
  void runsThatAreOutOfTimeAtOnceStillGetThroughTheLook() throws Exception {
    for (Pair climbing : List.of(STRONG, WEAK)) {
      Graph graph = tower(4, 3, climbing);
      Result result;
      int legs = 0;
      do {
        RunPolicy policy = resuming(1 + legs % 3, Duration.ZERO);
        result = search(graph, Job.UNBOUNDED, policy, AMPLE_BYTES, dir);
        assertThat(++legs).isLessThan(100);
      } while (result.verdict().equals(Verdict.STOPPED));

      CycleOracle.assertAgrees(graph, Job.UNBOUNDED, result);
      assertThat(result.recoveries()).hasSize(legs - 1).allMatch(recovery -> recovery.depth() > 0);
      assertThat(legs).as("some legs end within the look").isGreaterThan(result.depth() + 2);
    }
  }

  @Test
  void aPassIsApproximateJustIfNoBehaviourIsFairThoughEveryLegIsStopped() throws Exception {
    for (Pair climbing : List.of(STRONG, WEAK)) {
      // Only weak fairness lets a behaviour stay on a ring, and the top has none.
      Graph graph = tower(2, 2, STRONG);
      Pattern top = graph.liveness.patterns().get(0);
      List<Pair> pairs = List.of(new Pair(EdgeGuard.TRUE, MOVES), climbing);
      var fair =
          new Pattern(
              Liveness.ANY_FAIR_BEHAVIOUR,
              1,
              top.initial(),
              top.transitions(),
              EdgeGuard.TRUE,
              pairs);
      graph.liveness = new Liveness(1, List.of(top, fair));
      Verdict expected = climbing.equals(WEAK) ? Verdict.OK : Verdict.APPROXIMATE;
      RunPolicy early = scratch(2, new CycleChecks(2, true));
      assertThat(search(graph, Job.UNBOUNDED, early, AMPLE_BYTES, dir).verdict())
          .isEqualTo(expected);

      Result result;
      int legs = 0;
      do {
        RunPolicy policy = resuming(1 + legs % 2, Duration.ZERO);
        result = search(graph, Job.UNBOUNDED, policy, AMPLE_BYTES, dir);
        assertThat(++legs).isLessThan(40);
      } while (result.verdict().equals(Verdict.STOPPED));
      assertThat(result.verdict()).isEqualTo(expected);
    }
  }

  private static RunPolicy scratch(int workers, CycleChecks cycleChecks) {
    return new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, workers, RunPolicy.Use.SCRATCH)
        .with(cycleChecks);
  }

  private static RunPolicy resuming(int workers, Duration maxTime) {
    return new RunPolicy(RunPolicy.CHECKPOINT_EVERY, maxTime, workers, RunPolicy.Use.RESUME)
        .with(SHARDED);
  }

  private static Result search(Graph graph, int maxDepth, RunPolicy policy, long heapBytes, Path in)
      throws Exception {
    return ToyCluster.search(
        graph, ToyCluster.job("", maxDepth).withShards(4), policy, heapBytes, in);
  }
}
