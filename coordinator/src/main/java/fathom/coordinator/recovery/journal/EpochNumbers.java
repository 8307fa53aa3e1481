package fathom.coordinator.recovery.journal;

/**
 * Numbers the epochs of all the jobs that share some workers. A worker and its exchange know only
 * the number, so no two jobs may use the same one, or a late batch of states from one could be
 * taken for the other's. And each must be above all before it, since a worker refuses an older one.
 */
public final class EpochNumbers {
  private long next;

  public EpochNumbers(long first) {
    next = first;
  }

  /** The least that is still unused. */
  public synchronized long least() {
    return next;
  }

  /** Takes a number, and with it the one after, in which the epoch's workers are released. */
  synchronized long take(long atLeast) {
    long taken = Math.max(next, atLeast);
    next = taken + 2;
    return taken;
  }
}
