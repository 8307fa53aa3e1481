package fathom.worker.candidates;

import fathom.worker.resource.FailureLatch;

/** Counts the states that have arrived in messages, for a command that waits for them. */
public final class ArrivalCounter {
  private long count;

  public synchronized void add(long states) {
    count += states;
    notifyAll();
  }

  public synchronized void reset() {
    count = 0;
  }

  /**
   * Waits until so many have arrived, and returns their number. Each arrival restarts the timeout.
   */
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

  @SuppressWarnings("WaitNotInLoop") // The caller loops, and checks for failures.
  private synchronized boolean exceeds(long known, long millis) throws InterruptedException {
    if (count <= known) {
      wait(millis);
    }
    return count > known;
  }
}
