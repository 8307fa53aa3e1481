package fathom.tla.simulate;

import fathom.tla.expand.StepInspector;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A way to a fault, or to a goal.
 *
 * @param way to the state at which the fault is met; null if that is among the initial states
 * @param luck that of the step in which it is met
 * @param fault null for a goal, which the way's last state satisfies
 */
record Counterexample(@Nullable WalkedPath way, long luck, StepInspector.@Nullable Fault fault) {
  /** Orders the faults at one state as a search does: by the trace's length, then the verdict. */
  static final Comparator<StepInspector.Fault> GRAVEST =
      Comparator.comparing((StepInspector.Fault it) -> it.finding().stepped())
          .thenComparing(it -> it.finding().outcome());

  /** How many states its trace has. */
  int length() {
    return (way == null ? 0 : way.depth()) + (fault == null || fault.state() == null ? 0 : 1);
  }
}
