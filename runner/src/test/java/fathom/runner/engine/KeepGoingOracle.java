package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.model.toy.PlainCycles;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Explores a graph past every violation, and notes the shortest trace to each finding. */
public final class KeepGoingOracle {
  private final Graph graph;
  private final int maxDepth;
  private final List<Long> levels = new ArrayList<>();
  private final Map<Finding, Integer> lengths = new HashMap<>();
  private long generated;

  public KeepGoingOracle(Graph graph, int maxDepth) {
    this.graph = graph;
    this.maxDepth = maxDepth;
    Set<Integer> seen = new HashSet<>();
    graph.initialFindings().forEach(finding -> lengths.put(finding, 1));
    List<Integer> reached = IntStream.of(graph.initial).boxed().toList();
    while (true) {
      generated += reached.size();
      List<Integer> level = reached.stream().filter(seen::add).toList();
      if (level.isEmpty()) {
        break;
      }
      levels.add((long) level.size());
      int depth = levels.size();
      reached = new ArrayList<>();
      for (int state : depth < maxDepth ? level : List.<Integer>of()) {
        graph
            .findings(state, true)
            .forEach(f -> lengths.putIfAbsent(f, depth + (f.stepped() ? 1 : 0)));
        IntStream.of(graph.next.apply(state)).forEach(reached::add);
      }
    }
    Map<Finding, Integer> all = Map.copyOf(lengths);
    all.forEach(
        (shorter, length) ->
            lengths
                .entrySet()
                .removeIf(
                    it -> it.getKey().outcome() == shorter.outcome() && it.getValue() > length));
  }

  /** Checks the result of a search to the end, on a graph that raises no error. */
  public void assertAgrees(Result result) {
    assertThat(result.levels()).isEqualTo(levels);
    assertThat(result.generated()).isEqualTo(generated);
    assertThat(safety(result)).isEqualTo(lengths);
    assertThat(result.violations().stream().filter(it -> it.trace().loop() != null))
        .map(it -> it.finding().name())
        .containsExactlyInAnyOrderElementsOf(Set.copyOf(PlainCycles.violated(graph, maxDepth)));
    assertThat(result.isExhaustive())
        .isEqualTo(levels.size() < maxDepth && !result.violations().isEmpty());
    assertVerdict(result);
  }

  /** Checks the result of a search that ends at an error, or at the findings of one outcome. */
  void assertAgreesUpTo(Outcome awaited, Result result) {
    int end =
        lengths.entrySet().stream()
            .filter(it -> it.getKey().rule() == null || it.getKey().outcome() == awaited)
            .mapToInt(Map.Entry::getValue)
            .min()
            .orElse(Integer.MAX_VALUE);
    if (end == Integer.MAX_VALUE) {
      assertAgrees(result);
      return;
    }
    Map<Finding, Integer> found = safety(result);
    assertThat(lengths).containsAllEntriesOf(found);
    assertThat(found).containsValue(end);
    lengths.forEach(
        (finding, length) -> assertThat(length >= end || found.containsKey(finding)).isTrue());
    assertThat(result.depth()).isLessThanOrEqualTo(end);
    assertThat(result.isExhaustive()).isFalse();
    assertVerdict(result);
  }

  private void assertVerdict(Result result) {
    lengths.keySet().stream()
        .min(Comparator.<Finding, Integer>comparing(lengths::get).thenComparing(Finding::outcome))
        .ifPresent(first -> assertThat(result.verdict()).isEqualTo(Verdict.of(first.outcome())));
  }

  private static Map<Finding, Integer> safety(Result result) {
    Map<Finding, Integer> found = new HashMap<>();
    for (Result.Violation violation : result.violations()) {
      if (violation.trace().loop() == null) {
        assertThat(found.put(violation.finding(), violation.trace().steps().size())).isNull();
      }
    }
    return found;
  }
}
