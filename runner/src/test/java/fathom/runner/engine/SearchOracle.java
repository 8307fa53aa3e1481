package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Explores everything, and notes each finding under the length of its trace. */
final class SearchOracle {
  private final int maxDepth;
  private final List<Long> levels = new ArrayList<>();
  private final TreeMap<Integer, Set<Finding>> byLength = new TreeMap<>();
  private long generated;

  SearchOracle(Graph graph, int maxDepth) {
    this.maxDepth = maxDepth;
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

  /** Checks that a result is what this search found. */
  void assertAgrees(Result result) {
    assertThat(result.problem()).isNull();
    if (byLength.isEmpty()) {
      assertThat(result.verdict())
          .isEqualTo(levels.size() == maxDepth ? Verdict.BOUNDED : Verdict.OK);
      assertThat(result.levels()).isEqualTo(levels);
      assertThat(result.generated()).isEqualTo(generated);
      return;
    }
    Map.Entry<Integer, Set<Finding>> shortest = byLength.firstEntry();
    Outcome best =
        shortest.getValue().stream().map(Finding::outcome).min(Comparator.naturalOrder()).get();
    assertThat(result.verdict()).isEqualTo(Verdict.of(best));
    // A job whose workers keep dying after it has found a violation gives up on the trace alone.
    assertThat(result.violations())
        .filteredOn(v -> !String.valueOf(v.trace().missing()).endsWith(" is gone"))
        .allMatch(v -> v.trace().steps().size() == shortest.getKey());
    assertThat(result.violations().stream().map(Result.Violation::finding))
        .isSubsetOf(shortest.getValue())
        .containsAll(shortest.getValue().stream().filter(f -> f.outcome() == best).toList());
  }

  private void note(int length, Finding finding) {
    byLength.computeIfAbsent(length, unused -> new HashSet<>()).add(finding);
  }
}
