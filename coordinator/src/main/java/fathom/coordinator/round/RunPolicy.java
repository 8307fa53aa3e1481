package fathom.coordinator.round;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a job is run. Nothing here changes the counts of a whole space.
 *
 * @param maxTime when to stop with a checkpoint, counted from the first workers' start
 * @param minWorkers how many workers the job waits for at first; later it goes on with fewer
 * @param slice how long workers expand between two barriers of a level
 * @param cycleChecks when and how it checks for cycles; an early check may end it with a lasso
 * @param wideStates from so many states for each worker, a level's successors stay with the workers
 *     that find them; a narrower level is not worth the rounds that this takes
 */
public record RunPolicy(
    Duration checkpointEvery,
    @Nullable Duration maxTime,
    int minWorkers,
    Use use,
    Duration slice,
    CycleChecks cycleChecks,
    long wideStates) {

  /** The usual time between two checkpoints. */
  public static final Duration CHECKPOINT_EVERY = Duration.ofMinutes(5);

  private static final long WIDE_STATES = 1 << 14;

  /** What a job finds in its store, and what it leaves there when it is not stopped early. */
  public enum Use {
    /** The store is empty, is not touched before the first checkpoint, and is left empty. */
    SCRATCH,
    /** As {@link #SCRATCH}, but a run that ends {@code bounded} leaves a checkpoint. */
    FRESH,
    /** As {@link #FRESH}, but the job goes on from what the store holds. */
    RESUME,
    /** As {@link #RESUME}, and the result is left in the store. */
    RECORD;

    public boolean resumes() {
      return this == RESUME || this == RECORD;
    }
  }

  /**
   * The cycle checks before the one at the end. They depend on counts alone, so the verdict does
   * not depend on timing. Together they cover at most 8/7 as many states as the last.
   *
   * @param firstStates the first comes once so many states are expanded, and another each time that
   *     number has grown eightfold
   * @param gathers whether a graph that fits in one worker is searched there
   */
  public record CycleChecks(long firstStates, boolean gathers) {
    /** A small space is explored first, so that a broken invariant decides, as it does in TLC. */
    public static final CycleChecks USUAL = new CycleChecks(1 << 17, true);

    public static final CycleChecks AT_END = new CycleChecks(Long.MAX_VALUE, true);

    /**
     * Whether a check follows the level that took the expanded states from one count to another.
     */
    public boolean isDue(long before, long after) {
      long mark = firstStates;
      while (mark <= before) {
        mark *= 8;
      }
      return mark <= after;
    }
  }

  /** The same, with other cycle checks. */
  public RunPolicy with(CycleChecks other) {
    return new RunPolicy(checkpointEvery, maxTime, minWorkers, use, slice, other, wideStates);
  }

  /** The same, with another measure of a wide level. */
  public RunPolicy withWideStates(long states) {
    return new RunPolicy(checkpointEvery, maxTime, minWorkers, use, slice, cycleChecks, states);
  }

  public RunPolicy(
      Duration checkpointEvery,
      @Nullable Duration maxTime,
      int minWorkers,
      Use use,
      Duration slice) {
    this(checkpointEvery, maxTime, minWorkers, use, slice, CycleChecks.USUAL, WIDE_STATES);
  }

  public RunPolicy(Duration checkpointEvery, @Nullable Duration maxTime, int minWorkers, Use use) {
    this(checkpointEvery, maxTime, minWorkers, use, Duration.ofSeconds(1));
  }
}
