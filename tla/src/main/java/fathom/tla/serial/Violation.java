package fathom.tla.serial;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.tla.compile.part.Part;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.external.ReachedState;
import fathom.tla.replay.ConcreteLasso;
import fathom.tla.replay.LassoReplay;
import fathom.tla.step.ExplorationPlan;
import java.util.List;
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

  /** Returns the path to a state that satisfies a goal. */
  public static Violation reaching(String goal, ReachedState state) {
    return new Violation(new Finding(Outcome.REACH, goal, "", false), state, null, null, null);
  }

  /** Returns its trace, or that to its goal. */
  public Trace trace(ExplorationPlan plan, TraceBuilder traces) {
    try {
      if (lasso != null) {
        return LassoReplay.confirm(plan, traces, lasso, finding.name(), false);
      }
      List<ReachedState> path = last == null ? List.of() : last.states();
      return traces.toTrace(
          path.stream().map(it -> new TraceBuilder.TraceState(it.action, it.state)).toList(),
          finding.outcome() == Outcome.REACH ? null : finding,
          problem);
    } catch (OutOfMemoryError e) {
      return Trace.outOfMemory();
    }
  }

  /** Ends the search from inside an action. */
  public static final class Signal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient Violation violation;

    Signal(Violation violation) {
      super(null, null, false, false);
      this.violation = violation;
    }
  }
}
