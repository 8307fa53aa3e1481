package fathom.tla.runtime;

import fathom.tla.value.Value;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What variables and primed variables mean. A prime or an {@code ENABLED} enters a new frame. */
public final class Frame {
  /**
   * For each variable: null if unassigned, {@link EvalContext#SAME}, a value, or an {@code
   * ExceptUpdate}.
   */
  final @Nullable Object[] next;

  /** Stands in for the current state, in an {@code ENABLED} that is itself primed. */
  final @Nullable Value @Nullable [] current;

  /** Whether the next state is the second state of the view, and not being built. */
  final boolean isStepGiven;

  /** Whether a plain variable means the next state, as under a prime or in an initial predicate. */
  final boolean isPrimed;

  /** Whether a plain variable means the view's current state: the usual case. */
  final boolean isPlain;

  /** If only some variables of the second state may be read, those. See {@link Detachment}. */
  @Nullable BitSet given;

  private @Nullable Frame primed;

  Frame(
      @Nullable Object[] next,
      @Nullable Value @Nullable [] current,
      boolean isStepGiven,
      boolean isPrimed) {
    this.next = next;
    this.current = current;
    this.isStepGiven = isStepGiven;
    this.isPrimed = isPrimed;
    isPlain = current == null && !isPrimed;
  }

  /** Makes a frame in which the second state has only some variables. */
  static Frame given(int nextSize, BitSet variables) {
    Frame frame = new Frame(new Object[nextSize], null, true, false);
    frame.given = variables;
    return frame;
  }

  /** Ends a detached run that reads a variable which its step has not given. */
  void requireGiven(int variable) {
    if (given != null && !given.get(variable)) {
      throw new SideEffectSignal();
    }
  }

  Frame primed() {
    if (primed == null) {
      primed = new Frame(next, current, isStepGiven, true);
      primed.given = given;
    }
    return primed;
  }
}
