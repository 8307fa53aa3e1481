package fathom.tla.explain;

import fathom.model.Trace;
import fathom.tla.value.Value;

/** Takes the steps from a state, each with the definition and the arguments that made it. */
public interface MoveListener {
  /**
   * Takes one step.
   *
   * @param action TLC's name for it
   * @param successor valid only until this returns
   */
  void move(String action, Trace.Move move, Value[] successor);
}
