package fathom.coordinator.recovery;

import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.CycleCheckProgress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Distinguishes a job that crashes its workers from one that runs on unreliable machines. The first
 * fails at the same place each time, so faults count only while the job gets no further.
 */
public final class RetryBudget {
  /** The weights of the faults that end a job: six deaths, or fewer that a worker reports. */
  public static final int DEATH = 1;

  public static final int MACHINE = 2;
  public static final int FATAL = 3;
  private static final int LIMIT = 6;

  private int weights;
  private int faults;
  private long deepest = -1;
  private long savedStates = -1;
  private @Nullable CycleCheckProgress savedCycleCheck;

  /** Counts a fault at a depth or a behaviour, and says whether that was one too many. */
  public boolean add(int weight, long depth, @Nullable Checkpoint latest) {
    CheckpointCounts saved = latest == null ? CheckpointCounts.NONE : latest.counts();
    long expanded = saved.levels().stream().mapToLong(level -> level).sum() - saved.remaining();
    CycleCheckProgress cycleCheck = latest == null ? null : latest.look();
    if (depth > deepest || expanded > savedStates || !Objects.equals(cycleCheck, savedCycleCheck)) {
      weights = 0;
      faults = 0;
    }
    deepest = Math.max(deepest, depth);
    savedStates = Math.max(savedStates, expanded);
    savedCycleCheck = cycleCheck;
    faults++;
    weights += weight;
    return weights >= LIMIT;
  }

  /** How many faults there have been in a row. */
  public int faults() {
    return faults;
  }
}
