package fathom.tla.runtime;

import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of {@code A \cdot B}. The first action builds a state in a frame of its own. The
 * second starts from that state, in another frame. What it assigns is then assigned in the frame
 * around the composition, where the rest of the step goes on.
 */
public final class Composition {
  private final Frame outer;
  private final int outerAssigned;
  private final int variables;
  private final boolean assigns;
  private final boolean isStep;

  /** The values that primed variables had before the composition. */
  private final @Nullable Object[] given;

  private int givenCount;

  private Composition(EvalContext context, boolean assigns) {
    this.assigns = assigns;
    outer = context.frame;
    outerAssigned = context.trail.assigned;
    isStep = context.isBuilding();
    variables = context.environment().variables().size();
    given = new Object[outer.next.length];
    for (int variable = 0; variable < given.length; variable++) {
      if (outer.isStepGiven ? variable < variables : context.isAssigned(variable)) {
        given[variable] = context.next(variable);
        givenCount++;
      }
    }
  }

  /**
   * Starts an evaluation.
   *
   * @param assigns false if only the composition's truth is wanted
   */
  public static Composition begin(EvalContext context, boolean assigns) {
    // The states in the middle are counted with the steps, so one run must find them all.
    context.forks().takeAll();
    return new Composition(context, assigns);
  }

  public boolean runFirst(EvalContext context, Closure action) {
    var frame = new Frame(new Object[given.length], outer.current, false, false);
    return runIn(context, frame, 0, () -> Values.asBoolean(action.run(context)));
  }

  /** Comes where the first action has taken a step. */
  public boolean runSecond(EvalContext context, Closure action) {
    @Nullable Value[] middle = new Value[variables];
    for (int variable = 0; variable < variables; variable++) {
      if (context.isAssigned(variable)) {
        middle[variable] = context.next(variable);
      } else if (!outer.isStepGiven && given[variable] != null && hasCurrentValue(variable)) {
        // As in TLC, neither action need mention what the step has settled already.
        middle[variable] = context.variable(variable);
      }
    }
    if (isStep) { // The weight includes the earlier ones, so this adds the ways to this state.
      context.intermediateStates = context.weight();
    }
    var frame = new Frame(given.clone(), middle, false, false);
    return runIn(context, frame, givenCount, () -> Values.asBoolean(action.run(context)));
  }

  private boolean hasCurrentValue(int variable) {
    return outer.current == null || outer.current[variable] != null;
  }

  /** Comes where the second action has taken a step, and runs what follows the composition. */
  public boolean resume(EvalContext context, Closure rest) {
    @Nullable Value[] reached = new Value[given.length];
    for (int variable = 0; variable < given.length; variable++) {
      if (given[variable] == null && context.isAssigned(variable)) {
        if (!assigns) {
          throw new EvalError(
              "a composition is tested before its variables have been given values");
        }
        reached[variable] = context.next(variable);
      }
    }
    return runIn(
        context,
        outer,
        outerAssigned,
        () -> {
          for (int variable = 0; variable < reached.length; variable++) {
            Value value = reached[variable];
            if (value != null) {
              context.assign(variable, value);
            }
          }
          return Values.asBoolean(rest.run(context));
        });
  }

  /** The trail does not say to which frame an entry belongs, so even an error must unwind it. */
  private static boolean runIn(
      EvalContext context, Frame frame, int assigned, BooleanSupplier code) {
    Frame before = context.frame;
    int assignedBefore = context.trail.assigned;
    int mark = context.mark();
    context.frame = frame;
    context.trail.assigned = assigned;
    try {
      return code.getAsBoolean();
    } finally {
      context.frame = frame;
      context.undo(mark);
      context.frame = before;
      context.trail.assigned = assignedBefore;
    }
  }
}
