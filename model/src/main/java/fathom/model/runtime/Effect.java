package fathom.model.runtime;

/**
 * Ends a run that is being recorded for the memo, just before it would print, draw a random value
 * or ask for the depth. Its result would not follow from the slots that it read.
 */
public final class Effect extends RuntimeException {
  private static final long serialVersionUID = 1;

  Effect() {
    super(null, null, false, false);
  }
}
