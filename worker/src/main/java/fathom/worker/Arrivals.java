package fathom.worker;

import fathom.worker.resource.Alarm;

/** Counts the states that parcels have brought, for a command that waits for them. */
final class Arrivals {
  private long count;

  synchronized void add(long states) {
    count += states;
    notifyAll();
  }

  synchronized void reset() {
    count = 0;
  }

  /** Waits until so many are in, and returns how many are. Each arrival renews its patience. */
  long await(long expected, Alarm alarm) {
    for (long known = count(); known < expected; known = count()) {
      long before = known;
      alarm.await(
          (expected - known) + " states from other workers", millis -> exceeds(before, millis));
    }
    alarm.check();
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
