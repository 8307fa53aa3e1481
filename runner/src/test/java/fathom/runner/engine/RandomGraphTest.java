package fathom.runner.engine;

import fathom.coordinator.round.RunPolicy;
import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Result;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Holds the search against one that is too plain to be wrong, on graphs with scattered faults. */
class RandomGraphTest {
  /** Graphs this small never spill, so nothing is written. */
  private static final Path DIR = Path.of("target", "random-graphs");

  @Property(tries = 300, seed = "1")
  void agreesWithAPlainSearch(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 3) int workers,
      @ForAll @IntRange(min = 1, max = 25) int maxDepth)
      throws Exception {
    var random = new Random(seed);
    int size = 2 + random.nextInt(60);
    Graph graph = randomGraph(random, size);
    graph.scatterFaults(random, random.nextInt(8), size);

    new SearchOracle(graph, maxDepth)
        .assertAgrees(ToyCluster.search(graph, workers, maxDepth, DIR));
  }

  /** A worker goes through narrow levels by another path, which it leaves for a wide one. */
  @Property(tries = 60, seed = "1")
  void agreesOnDeepGraphsWithAFewWideLevels(@ForAll long seed) throws Exception {
    var random = new Random(seed);
    int size = 600 + random.nextInt(600);
    int[][] rows = new int[size][];
    for (int state = 0; state < size; state++) {
      int reach = state > 300 && random.nextInt(200) == 0 ? 150 : 3;
      IntStream ahead = random.ints(reach, state, Math.min(size, state + reach + 1));
      IntStream others = IntStream.of(Math.min(size - 1, state + 1), random.nextInt(state + 1));
      rows[state] = IntStream.concat(ahead, others).toArray();
    }
    var graph = new Graph(new int[] {0}, s -> rows[s]);
    graph.scatterFaults(random, random.nextInt(3), size);
    int maxDepth = random.nextBoolean() ? Job.UNBOUNDED : 60 + random.nextInt(200);

    new SearchOracle(graph, maxDepth).assertAgrees(ToyCluster.search(graph, 1, maxDepth, DIR));

    graph.scatterViolations(random, 4, size);
    new KeepGoingOracle(graph, maxDepth).assertAgreesUpTo(null, keepGoing(graph, maxDepth, null));
  }

  @Property(tries = 200, seed = "1")
  void keepsGoingToTheAwaitedRuleOrAnError(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 25) int maxDepth) throws Exception {
    var random = new Random(seed + maxDepth);
    int size = 2 + random.nextInt(60);
    Graph graph = randomGraph(random, size);
    graph.scatterViolations(random, random.nextInt(10), size);
    graph.scatterFaults(random, random.nextInt(2), size);
    Outcome[] choices = {null, Outcome.INVARIANT, Outcome.PROPERTY, Outcome.DEADLOCK};
    Outcome awaited = choices[random.nextInt(choices.length)];

    new KeepGoingOracle(graph, maxDepth)
        .assertAgreesUpTo(awaited, keepGoing(graph, maxDepth, awaited));
  }

  private static Result keepGoing(Graph graph, int maxDepth, Outcome awaited) throws Exception {
    Job job = ToyCluster.keepingGoing(maxDepth, awaited == null ? null : awaited.name());
    var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, 1, RunPolicy.Use.SCRATCH);
    return ToyCluster.search(graph, job, policy, 128 << 20, DIR);
  }

  private static Graph randomGraph(Random random, int size) {
    int[][] rows = new int[size][];
    for (int state = 0; state < size; state++) {
      rows[state] = random.ints(random.nextInt(5), 0, size).toArray();
    }
    return new Graph(random.ints(random.nextInt(8) / 3, 0, size).toArray(), s -> rows[s]);
  }
}
