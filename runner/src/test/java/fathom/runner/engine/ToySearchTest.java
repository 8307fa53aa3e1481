package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The coordinator and real workers, on toy models whose answers are known. */
class ToySearchTest {
  private static final int SIDE = 100;

  @TempDir Path dir;

  /** 0 leads to 1 and 2, 1 leads to 3, and 2 leads to 4. */
  private final Graph fork = Graph.of(new int[] {1, 2}, new int[] {3}, new int[] {4});

  @Test
  void aLongRunOfNarrowLevelsMovesToOneWorkerAndKeepsItsCounts() throws Exception {
    Graph ladder =
        new Graph(new int[] {0}, n -> n < 12_000 ? new int[] {n + 1, n + 2, n / 2} : new int[0]);

    Result whole = ToyCluster.search(ladder, 2, Job.UNBOUNDED, dir);

    new SearchOracle(ladder, Job.UNBOUNDED).assertAgrees(whole);
    assertThat(whole.workers()).hasSize(1);
    assertThat(whole.recoveries()).singleElement().matches(it -> it.cause().contains("narrow"));
    new SearchOracle(ladder, 5_000).assertAgrees(ToyCluster.search(ladder, 1, 5_000, dir));
    ladder.inState.put(11_111, Outcome.INVARIANT);
    new SearchOracle(ladder, Job.UNBOUNDED)
        .assertAgrees(ToyCluster.search(ladder, 1, Job.UNBOUNDED, dir));
  }

  @Test
  void aGridHasItsDiagonalsAsLevels() throws Exception {
    for (int workers : new int[] {1, 3}) {
      Result result = ToyCluster.search(grid(), workers, Job.UNBOUNDED, dir);
      assertThat(result.verdict()).isEqualTo(Verdict.OK);
      assertThat(result.levels())
          .isEqualTo(IntStream.range(1, 2 * SIDE).mapToObj(d -> diagonal(d)).toList());
      assertThat(result.generated()).isEqualTo(1 + 2 * SIDE * (SIDE - 1));
      assertThat(result.workers()).hasSize(workers).allMatch(share -> share.distinct() > 0);
    }
  }

  @Test
  void aLongTraceIsRebuiltAcrossWorkers() throws Exception {
    Graph grid = grid();
    grid.inState.put(SIDE * SIDE - 1, Outcome.INVARIANT);
    assertThat(endings(ToyCluster.search(grid, 3, Job.UNBOUNDED, dir)))
        .containsExactly("INVARIANT A0 199");
  }

  @Test
  void everyLastActionGetsATraceThoughTheyReachOneState() throws Exception {
    Graph diamond = Graph.of(new int[] {1, 2}, new int[] {3}, new int[] {2, 3});
    diamond.inState.put(3, Outcome.INVARIANT);
    assertThat(endings(search(diamond))).containsExactly("INVARIANT A0 3", "INVARIANT A1 3");
  }

  @Test
  void aShorterDeadlockBeatsAnInvariant() throws Exception {
    fork.inState.put(3, Outcome.INVARIANT);
    fork.onExpansion.put(2, Outcome.DEADLOCK);
    assertThat(endings(search(fork))).containsExactly("DEADLOCK  2");
  }

  @Test
  void anInvariantWinsItsTieWithAProperty() throws Exception {
    fork.onStep.put(3, Outcome.PROPERTY);
    fork.inState.put(4, Outcome.INVARIANT);
    assertThat(endings(search(fork))).containsExactly("INVARIANT A0 3", "PROPERTY A0 3");
  }

  @Test
  void aDeadlockWinsItsTieWithAnError() throws Exception {
    fork.inState.put(3, Outcome.INVARIANT_ERROR);
    fork.onExpansion.put(4, Outcome.DEADLOCK);
    assertThat(endings(search(fork))).containsExactly("DEADLOCK  3", "INVARIANT_ERROR A0 3");
  }

  @Test
  void whatIsUnsupportedIsNeverOk() throws Exception {
    fork.onExpansion.put(4, Outcome.UNSUPPORTED);
    assertThat(search(fork).verdict()).isEqualTo(new Verdict("unsupported", 255));
  }

  @Test
  void theLastDepthIsCheckedButNotExpanded() throws Exception {
    fork.onExpansion.put(3, Outcome.DEADLOCK);
    fork.postconditionHolds = false;
    Result bounded = ToyCluster.search(fork, 1, 3, dir);
    assertThat(bounded.verdict()).isEqualTo(Verdict.BOUNDED);
    assertThat(bounded.levels()).containsExactly(1L, 2L, 2L);

    fork.inState.put(4, Outcome.INVARIANT);
    assertThat(endings(ToyCluster.search(fork, 1, 3, dir))).containsExactly("INVARIANT A0 3");
  }

  @Test
  void aBoundBeyondTheSpaceIsOk() throws Exception {
    assertThat(ToyCluster.search(fork, 1, 4, dir).verdict()).isEqualTo(Verdict.OK);
  }

  @Test
  void assumptionsComeBeforeTheSearch() throws Exception {
    fork.inState.put(0, Outcome.INVARIANT);
    fork.assumptionHolds = false;
    assertThat(search(fork).verdict().name()).isEqualTo("assumption");
  }

  @Test
  void postconditionsSeeTheWholeSpace() throws Exception {
    fork.postconditionHolds = false;
    Result result = search(fork);
    assertThat(result.verdict().name()).isEqualTo("postcondition");
    assertThat(result.problem().message()).isEqualTo("5 5 3");
  }

  private Result search(Graph graph) throws Exception {
    return ToyCluster.search(graph, 2, Job.UNBOUNDED, dir);
  }

  private static List<String> endings(Result result) {
    assertThat(result.problem()).isNull();
    assertThat(result.verdict())
        .isEqualTo(Verdict.of(result.violations().get(0).finding().outcome()));
    return result.violations().stream()
        .map(v -> v.finding().name() + " " + v.finding().action() + " " + v.trace().steps().size())
        .toList();
  }

  private static long diagonal(int depth) {
    return SIDE - Math.abs(depth - SIDE);
  }

  private static Graph grid() {
    return new Graph(
        new int[] {0},
        cell ->
            IntStream.of(cell % SIDE < SIDE - 1 ? cell + 1 : -1, cell + SIDE)
                .filter(next -> next >= 0 && next < SIDE * SIDE)
                .toArray());
  }
}
