package fathom.tla.serial;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.tla.compile.part.Part;
import fathom.tla.external.ReachedState;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of one role. Any that has an effect is evaluated exactly once for each test. */
public final class SerialRules {
  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final Part.Role role;
  private final List<Part> parts;
  private final @Nullable MemoizedPredicates memoized;

  SerialRules(ExplorationPlan plan, StateCursor cursor, Part.Role role, long memoBytes) {
    this.plan = plan;
    this.cursor = cursor;
    this.role = role;
    parts = plan.parts(role);
    boolean memoizes = memoBytes > 0 && !parts.isEmpty() && parts.stream().allMatch(Part::isPure);
    memoized = memoizes ? new MemoizedPredicates(parts, cursor, memoBytes) : null;
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  /**
   * Whether they hold in the cursor's state, or on its step.
   *
   * @param last the state with which the trace of an error would end
   */
  public boolean hold(ReachedState last) {
    return surelyHold() || parts.stream().allMatch(part -> holds(part, last));
  }

  /**
   * Reports those that are false. One that is known to be broken is evaluated only for its effects.
   */
  public void require(ReachedState last, Violations violations) {
    if (surelyHold()) {
      return;
    }
    for (Part part : parts) {
      if (!(part.isPure() && violations.has(part.name())) && !holds(part, last)) {
        Outcome outcome = role == Part.Role.INVARIANT ? Outcome.INVARIANT : Outcome.PROPERTY;
        var finding = new Finding(outcome, part.name(), last.action, true);
        violations.report(new Violation(finding, last, part, null, null));
      }
    }
  }

  private boolean holds(Part part, ReachedState last) {
    try {
      return cursor.holds(part);
    } catch (EvalError | StackOverflowError e) {
      throw error(plan, e, part, last, last.action, true);
    }
  }

  private boolean surelyHold() {
    try {
      return memoized != null && memoized.hold();
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  /** Drops all that depends on the ids of the cursor's table. */
  void clear() {
    if (memoized != null) {
      memoized.clear();
    }
  }

  /** Returns what ends the search at an error in a part. */
  public static Violation.Signal error(
      ExplorationPlan plan,
      Throwable error,
      Part part,
      @Nullable ReachedState last,
      String action,
      boolean stepped) {
    Outcome plain =
        switch (part.role()) {
          case INVARIANT, GOAL -> Outcome.INVARIANT_ERROR;
          case INITIAL_PREDICATE, ACTION, CONSTRAINT, ACTION_CONSTRAINT, VIEW -> Outcome.SPEC_ERROR;
          default -> Outcome.PROPERTY_ERROR;
        };
    Problem problem = plan.errors().of(error, part);
    var finding =
        new Finding(
            ErrorReporter.outcome(error, plain), String.valueOf(problem.place()), action, stepped);
    return new Violation.Signal(new Violation(finding, last, part, problem, null));
  }
}
