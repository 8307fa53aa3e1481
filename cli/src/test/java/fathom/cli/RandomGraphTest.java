package fathom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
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
    Graph graph = randomGraph(new Random(seed));
    var plain = new Plain(graph, maxDepth);

    Result result = ToyTeam.search(graph, workers, maxDepth, DIR);

    assertThat(result.problem()).isNull();
    if (plain.byLength.isEmpty()) {
      assertThat(result.verdict())
          .isEqualTo(plain.levels.size() == maxDepth ? Verdict.BOUNDED : Verdict.OK);
      assertThat(result.levels()).isEqualTo(plain.levels);
      assertThat(result.generated()).isEqualTo(plain.generated);
      return;
    }
    Map.Entry<Integer, Set<Finding>> shortest = plain.byLength.firstEntry();
    Outcome best =
        shortest.getValue().stream().map(Finding::outcome).min(Comparator.naturalOrder()).get();
    assertThat(result.verdict()).isEqualTo(Verdict.of(best));
    assertThat(result.violations()).allMatch(v -> v.trace().steps().size() == shortest.getKey());
    assertThat(result.violations().stream().map(Result.Violation::finding))
        .isSubsetOf(shortest.getValue())
        .containsAll(shortest.getValue().stream().filter(f -> f.outcome() == best).toList());
  }

  private static Graph randomGraph(Random random) {
    int size = 2 + random.nextInt(60);
    int[][] rows = new int[size][];
    for (int state = 0; state < size; state++) {
      rows[state] = random.ints(random.nextInt(5), 0, size).toArray();
    }
    var graph = new Graph(random.ints(random.nextInt(8) / 3, 0, size).toArray(), s -> rows[s]);
    for (int faults = random.nextInt(8); faults > 0; faults--) {
      int state = random.nextInt(size);
      switch (random.nextInt(6)) {
        case 0 -> graph.inState.put(state, Outcome.INVARIANT);
        case 1 -> graph.inState.put(state, Outcome.INVARIANT_ERROR);
        case 2 -> graph.onStep.put(state, Outcome.PROPERTY);
        case 3 -> graph.onStep.put(state, Outcome.PROPERTY_ERROR);
        case 4 -> graph.onExpansion.put(state, Outcome.DEADLOCK);
        default -> graph.onExpansion.put(state, Outcome.UNSUPPORTED);
      }
    }
    return graph;
  }

  /** Explores everything, and notes each finding under the length of its trace. */
  private static final class Plain {
    final List<Long> levels = new ArrayList<>();
    final TreeMap<Integer, Set<Finding>> byLength = new TreeMap<>();
    long generated;

    Plain(Graph graph, int maxDepth) {
      Set<Integer> seen = new HashSet<>();
      graph.initialFindings().forEach(finding -> note(1, finding));
      boolean initHolds = byLength.isEmpty();
      List<Integer> reached = IntStream.of(graph.initial).boxed().toList();
      while (initHolds) {
        generated += reached.size();
        List<Integer> level = reached.stream().filter(seen::add).toList();
        if (level.isEmpty()) {
          return;
        }
        levels.add((long) level.size());
        int depth = levels.size();
        reached = new ArrayList<>();
        for (int state : level) {
          if (depth < maxDepth && !graph.inState.containsKey(state)) {
            graph.findings(state, true).forEach(f -> note(f.stepped() ? depth + 1 : depth, f));
            IntStream.of(graph.next.apply(state)).forEach(reached::add);
          }
        }
      }
    }

    private void note(int length, Finding finding) {
      byLength.computeIfAbsent(length, unused -> new HashSet<>()).add(finding);
    }
  }
}
