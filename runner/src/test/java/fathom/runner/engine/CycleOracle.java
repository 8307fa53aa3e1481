package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.model.toy.PlainCycles;
import fathom.protocol.Result;
import fathom.protocol.Verdict;

/** Holds the verdict of a liveness check against {@link PlainCycles}. */
public final class CycleOracle {
  private CycleOracle() {}

  /** Checks a result's verdict. A lasso has been checked already, by the graph's replay. */
  public static void assertAgrees(Graph graph, int maxDepth, Result result) {
    if (result.verdict().equals(Verdict.of(Outcome.LIVENESS))) {
      assertThat(result.violations()).hasSize(1);
      assertThat(PlainCycles.violated(graph, maxDepth))
          .contains(result.violations().get(0).finding().name());
      return;
    }
    new SearchOracle(graph, maxDepth).assertAgrees(result);
    if (result.violations().isEmpty()) {
      assertThat(PlainCycles.violated(graph, maxDepth)).isEmpty();
    }
  }
}
