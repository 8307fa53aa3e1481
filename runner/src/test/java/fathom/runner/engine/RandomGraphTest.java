package fathom.runner.engine;

import fathom.model.toy.Graph;
import java.nio.file.Path;
import java.util.Random;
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
    int[][] rows = new int[size][];
    for (int state = 0; state < size; state++) {
      rows[state] = random.ints(random.nextInt(5), 0, size).toArray();
    }
    var graph = new Graph(random.ints(random.nextInt(8) / 3, 0, size).toArray(), s -> rows[s]);
    graph.scatterFaults(random, random.nextInt(8), size);

    new SearchOracle(graph, maxDepth)
        .assertAgrees(ToyCluster.search(graph, workers, maxDepth, DIR));
  }
}
