package fathom.coordinator.round;

import fathom.model.Sample;
import org.jspecify.annotations.Nullable;

/** The counts of a simulation. A search leaves them empty. */
public final class SimulationCounts {
  private Sample settled;
  private Sample open = Sample.NONE;

  /** Starts from a checkpoint's counts, if it has any. */
  SimulationCounts(@Nullable Sample saved) {
    settled = saved == null ? Sample.NONE : saved;
  }

  /** Takes all that the ranges in hand have counted so far. */
  public void note(Sample sum, boolean areDone) {
    settled = areDone ? settled.plus(sum) : settled;
    open = areDone ? Sample.NONE : sum;
  }

  /** Workers hold nothing of what is settled, so a new epoch need not go back to a checkpoint. */
  public void inherit(SimulationCounts earlier) {
    settled = earlier.settled;
  }

  /** The first so many behaviours, which have ended with no failure. */
  public Sample settled() {
    return settled;
  }

  /** Those, and what has been run of the next. */
  public Sample all() {
    return settled.plus(open);
  }
}
