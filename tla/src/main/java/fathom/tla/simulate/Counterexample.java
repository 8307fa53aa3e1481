package fathom.tla.simulate;

import fathom.tla.expand.StepInspector;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A path to a fault, or to a goal.
 *
 * @param path to the state at which the fault is met; null if that is among the initial states
 * @param salt the salt of the step in which it is met
 * @param fault null for a goal, which the path's last state satisfies
 */
record Counterexample(@Nullable WalkedPath path, long salt, StepInspector.@Nullable Fault fault) {
  /** Orders the faults at one state as a search does: by the trace's length, then the verdict. */
  static final Comparator<StepInspector.Fault> SEARCH_ORDER =
      Comparator.comparing((StepInspector.Fault it) -> it.finding().stepped())
          .thenComparing(it -> it.finding().outcome());

  /** How many states its trace has. */
  int length() {
    return (path == null ? 0 : path.depth()) + (fault == null || fault.state() == null ? 0 : 1);
  }
}
