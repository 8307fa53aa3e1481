package fathom.tla;

import fathom.model.Explorer;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.step.ExplorationPlan;
import java.util.List;

/** The ways to hold and cache states, all of which must give the same result. */
public enum SearchSetup {
  USUAL,
  /** Nothing is remembered or flat, and the tables are emptied all the time. */
  NO_MEMO,
  /** Every set and function is flat from the start. */
  FLAT,
  /** The same, with tables and caches that are emptied again and again. */
  FLAT_AND_TINY,
  /** One thread flattens everything, and another only what the first sends it flat. */
  TWO_THREADS;

  private static final long AMPLE_BYTES = 1 << 24;

  List<Explorer> explorers(ExplorationPlan plan) {
    return switch (this) {
      case USUAL -> List.of(usual(plan, AMPLE_BYTES));
      case NO_MEMO -> List.of(usual(withoutMemo(plan), 1 << 12));
      case FLAT -> List.of(flat(plan, AMPLE_BYTES));
      case FLAT_AND_TINY -> List.of(flat(plan, 1 << 15));
      case TWO_THREADS -> List.of(flat(plan, AMPLE_BYTES), usual(plan, AMPLE_BYTES));
    };
  }

  private static Explorer usual(ExplorationPlan plan, long budgetBytes) {
    return new TlaExplorer(plan, budgetBytes, TlaExplorer.Mode.SEARCH);
  }

  private static Explorer flat(ExplorationPlan plan, long budgetBytes) {
    return new TlaExplorer(plan, budgetBytes, TlaExplorer.Mode.ALL_FLAT);
  }

  private static ExplorationPlan withoutMemo(ExplorationPlan plan) {
    return new ExplorationPlan(
        plan.spec(),
        plan.layout(),
        plan.symmetry(),
        plan.errors(),
        plan.checksDeadlock(),
        false,
        plan.checksEverySuccessor(),
        plan.searched());
  }
}
