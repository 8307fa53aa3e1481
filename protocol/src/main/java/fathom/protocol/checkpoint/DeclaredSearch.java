package fathom.protocol.checkpoint;

import fathom.protocol.Result;
import java.util.List;

/**
 * A finished search under a symmetry or a view that is not proved. A second search, without those,
 * decides whether its result stands.
 *
 * @param obstacles why the reductions are not proved, a sentence each
 * @param isFinal false if another run may take this search further, so its checkpoints must stay
 */
public record DeclaredSearch(Result result, List<String> obstacles, boolean isFinal) {
  private static final long LEAST_BUDGET = 50_000;

  /** The most states that the second search expands. */
  public long budget() {
    return Math.max(LEAST_BUDGET, result.distinct() / 10);
  }
}
