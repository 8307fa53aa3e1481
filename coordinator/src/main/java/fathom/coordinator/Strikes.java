package fathom.coordinator;

import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.Counts;
import org.jspecify.annotations.Nullable;

/**
 * Tells a job that kills its workers from one on machines that come and go. The first fails at the
 * same place each time, so faults count only while the job gets no further.
 */
final class Strikes {
  /** The weights of the faults that end a job: six deaths, or fewer that a worker reports. */
  static final int DEATH = 1;

  static final int MACHINE = 2;
  static final int FATAL = 3;
  private static final int LIMIT = 6;

  private int weights;
  private int faults;
  private long deepest = -1;
  private long savedStates = -1;

  /** Counts a fault at a depth or a behaviour, and says whether that was one too many. */
  boolean add(int weight, long depth, @Nullable Checkpoint latest) {
    Counts saved = latest == null ? Counts.NONE : latest.counts();
    long expanded = saved.levels().stream().mapToLong(level -> level).sum() - saved.remaining();
    if (depth > deepest || expanded > savedStates) {
      weights = 0;
      faults = 0;
    }
    deepest = Math.max(deepest, depth);
    savedStates = Math.max(savedStates, expanded);
    faults++;
    weights += weight;
    return weights >= LIMIT;
  }

  /** How many faults there have been in a row. */
  int faults() {
    return faults;
  }
}
