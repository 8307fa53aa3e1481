package fathom.coordinator.round;

import fathom.model.Sample;
import org.jspecify.annotations.Nullable;

/** The counts of a simulation. A search leaves them empty. */
public final class SimulationCounts {
  private Sample completed;
  private Sample open = Sample.NONE;

  /** Starts from a checkpoint's counts, if it has any. */
  SimulationCounts(@Nullable Sample saved) {
    completed = saved == null ? Sample.NONE : saved;
  }

  /** Takes all that the current ranges have counted so far. */
  public void update(Sample sum, boolean areDone) {
    completed = areDone ? completed.plus(sum) : completed;
    open = areDone ? Sample.NONE : sum;
  }

  /**
   * Workers hold nothing of the completed behaviours, so a new epoch need not go back to a
   * checkpoint.
   */
  public void inherit(SimulationCounts earlier) {
    completed = earlier.completed;
  }

  /** Forgets all, for a simulation that can only begin with its first behaviour. */
  public void startOver() {
    completed = Sample.NONE;
  }

  /** The first so many behaviours, which have ended with no failure. */
  public Sample completed() {
    return completed;
  }

  /** Those, and what has been run of the next. */
  public Sample all() {
    return completed.plus(open);
  }
}
