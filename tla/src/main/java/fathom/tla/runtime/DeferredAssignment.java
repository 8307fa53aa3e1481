package fathom.tla.runtime;

import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An {@code x' = e} that a recorded run has left unevaluated, so that the run does not depend on
 * what e reads. The step that holds it is completed in each state that takes it.
 */
public final class DeferredAssignment extends PendingAssignments.Assignment {
  /**
   * Evaluates e, and assigns the variable. It is copied when its key is made, since the rest of the
   * run may list a set in it that the key takes for a part of any state.
   */
  public final Closure code;

  /** The frame for a detached run, which sees the variables that were assigned before this one. */
  public final Frame frame;

  public final Detachment.Key key;

  /** About how much memory the code keeps alive. */
  public final long bytes;

  private final EvalContext context;
  private final Detachment detachment;
  private final Frame building;

  private DeferredAssignment(
      EvalContext context,
      Detachment detachment,
      int variable,
      Closure code,
      Frame frame,
      Detachment.Key key) {
    super(variable, context.mark());
    this.context = context;
    this.detachment = detachment;
    this.code = detachment.copy(code);
    this.frame = frame;
    this.key = key;
    bytes = detachment.keyBytes();
    building = context.frame;
  }

  /** Puts one in the place of a variable's value, and returns false if that cannot be done. */
  public static boolean defer(
      EvalContext context, Detachment detachment, int variable, Closure code) {
    if (!context.canDefer(variable)) {
      return false;
    }
    Frame frame = detachment.frameOfAssigned();
    Detachment.Key key = detachment.keyOf(code, frame);
    if (key == null) {
      return false;
    }
    var deferred = new DeferredAssignment(context, detachment, variable, code, frame, key);
    context.pending().all().add(deferred);
    return context.assign(variable, deferred);
  }

  /** Runs the code as if the action had got no further, so later assignments are hidden from it. */
  @Override
  void run() {
    BitSet earlier = Objects.requireNonNull(frame.given);
    @Nullable Object[] next = building.next;
    @Nullable Object[] hidden = next.clone();
    for (int at = earlier.nextClearBit(0); at < next.length; at = earlier.nextClearBit(at + 1)) {
      next[at] = null;
    }
    Frame outer = context.frame;
    boolean wasLazy = context.keepsFunctionsLazy;
    int mark = context.mark();
    context.frame = building;
    context.keepsFunctionsLazy = false;
    try {
      hidden[variable] = detachment.assigned(code, variable);
    } finally {
      for (int at = earlier.nextClearBit(0); at < next.length; at = earlier.nextClearBit(at + 1)) {
        next[at] = hidden[at];
      }
      context.recover(outer, mark);
      context.keepsFunctionsLazy = wasLazy;
    }
  }
}
