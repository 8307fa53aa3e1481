package fathom.tla.serial;

import fathom.model.Finding;
import fathom.model.Problem;
import fathom.tla.compile.part.Part;
import fathom.tla.external.ReachedState;
import fathom.tla.replay.ConcreteLasso;
import org.jspecify.annotations.Nullable;

/**
 * What a serial search has found.
 *
 * @param last the last state of its trace; null for an error in the initial predicate
 * @param part the rule that is false, or the part that has no value
 * @param lasso the behaviour that breaks a liveness property
 */
public record Violation(
    Finding finding,
    @Nullable ReachedState last,
    @Nullable Part part,
    @Nullable Problem problem,
    @Nullable ConcreteLasso lasso) {

  /** Ends the search from inside an action. */
  static final class Signal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Violation violation;

    Signal(Violation violation) {
      super(null, null, false, false);
      this.violation = violation;
    }
  }
}
