package fathom.coordinator;

import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.Counts;
import fathom.protocol.checkpoint.Look;
import java.util.Objects;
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
  private @Nullable Look savedLook;

  /** Counts a fault at a depth or a behaviour, and says whether that was one too many. */
  boolean add(int weight, long depth, @Nullable Checkpoint latest) {
    Counts saved = latest == null ? Counts.NONE : latest.counts();
    long expanded = saved.levels().stream().mapToLong(level -> level).sum() - saved.remaining();
    Look look = latest == null ? null : latest.look();
    if (depth > deepest || expanded > savedStates || !Objects.equals(look, savedLook)) {
      weights = 0;
      faults = 0;
    }
    deepest = Math.max(deepest, depth);
    savedStates = Math.max(savedStates, expanded);
    savedLook = look;
    faults++;
    weights += weight;
    return weights >= LIMIT;
  }

  /** How many faults there have been in a row. */
  int faults() {
    return faults;
  }
}
