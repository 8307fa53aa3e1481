package fathom.worker.candidates;

import fathom.worker.resource.FailureLatch;

/** Counts the states that parcels have brought, for a command that waits for them. */
public final class ArrivalCounter {
  private long count;

  public synchronized void add(long states) {
    count += states;
    notifyAll();
  }

  public synchronized void reset() {
    count = 0;
  }

  /** Waits until so many are in, and returns how many are. Each arrival renews its patience. */
  public long await(long expected, FailureLatch failures) {
    for (long known = count(); known < expected; known = count()) {
      long before = known;
      failures.await(
          (expected - known) + " states from other workers", millis -> exceeds(before, millis));
    }
    failures.check();
    return count();
  }

  private synchronized long count() {
    return count;
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops, and minds the alarm meanwhile.
  private synchronized boolean exceeds(long known, long millis) throws InterruptedException {
    if (count <= known) {
      wait(millis);
    }
    return count > known;
  }
}
