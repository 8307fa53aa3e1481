package fathom.coordinator;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a job is run. Nothing here changes its counts.
 *
 * @param maxTime when to stop with a checkpoint, counted from the first workers' start
 * @param minWorkers how many workers the job waits for at first; later it goes on with fewer
 * @param slice how long workers expand between two barriers of a level
 */
public record Policy(
    Duration checkpointEvery, @Nullable Duration maxTime, int minWorkers, Use use, Duration slice) {

  /** The usual time between two checkpoints. */
  public static final Duration CHECKPOINT_EVERY = Duration.ofMinutes(5);

  /** What a job finds in its store, and what it leaves there when it is not cut short. */
  public enum Use {
    /** The store is empty, is not touched before the first checkpoint, and is left empty. */
    SCRATCH,
    /** As {@link #SCRATCH}, but a run that ends {@code bounded} leaves a checkpoint. */
    FRESH,
    /** As {@link #FRESH}, but the job goes on from what the store holds. */
    RESUME,
    /** As {@link #RESUME}, and the result is left in the store. */
    RECORD;

    boolean resumes() {
      return this == RESUME || this == RECORD;
    }
  }

  public Policy(Duration checkpointEvery, @Nullable Duration maxTime, int minWorkers, Use use) {
    this(checkpointEvery, maxTime, minWorkers, use, Duration.ofSeconds(1));
  }
}
