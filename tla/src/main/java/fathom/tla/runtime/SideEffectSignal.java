package fathom.tla.runtime;

/**
 * Ends a run that is being recorded for the memo, just before it would print, draw a random value
 * or ask for the depth. Its result would not follow from the slots that it read.
 */
public final class SideEffectSignal extends RuntimeException {
  private static final long serialVersionUID = 1;

  SideEffectSignal() {
    super(null, null, false, false);
  }
}
