package fathom.tla;

import fathom.model.Explorer;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.expand.TlaExplorer.Mode;
import fathom.tla.step.ExplorationPlan;
import java.util.List;

/** The ways to hold and cache states, all of which must give the same result. */
public enum SearchSetup {
  USUAL,
  /** Nothing is remembered or flat, and the tables are emptied all the time. */
  NO_MEMO,
  /** Every set and function is flat from the start. */
  FLAT,
  /** Every assignment that can be is deferred. */
  DEFERRED,
  /** Both, with tables and caches that are emptied again and again. */
  FLAT_AND_TINY,
  /** One thread flattens and defers everything, and another only what the first sends it flat. */
  TWO_THREADS;

  private static final long AMPLE_BYTES = 1 << 24;

  List<Explorer> explorers(ExplorationPlan plan) {
    return switch (this) {
      case USUAL -> List.of(new TlaExplorer(plan, AMPLE_BYTES, Mode.SEARCH));
      case NO_MEMO -> List.of(new TlaExplorer(withoutMemo(plan), 1 << 12, Mode.SEARCH));
      case FLAT -> List.of(new TlaExplorer(plan, AMPLE_BYTES, Mode.FLAT));
      case DEFERRED -> List.of(new TlaExplorer(plan, AMPLE_BYTES, Mode.DEFERRED));
      case FLAT_AND_TINY -> List.of(new TlaExplorer(plan, 1 << 15, Mode.FLAT_AND_DEFERRED));
      case TWO_THREADS ->
          List.of(
              new TlaExplorer(plan, AMPLE_BYTES, Mode.FLAT_AND_DEFERRED),
              new TlaExplorer(plan, AMPLE_BYTES, Mode.SEARCH));
    };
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
