package fathom.worker.candidates;

import fathom.worker.resource.FailureLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Counts what has arrived in messages, for the one command that waits for it. Any thread may add,
 * and only the arrival that completes the count wakes the command.
 */
public final class ArrivalCounter {
  private final String unit;
  private final AtomicLong count = new AtomicLong();
  private volatile @Nullable Waiter waiter;

  private record Waiter(Thread thread, long expected) {}

  /** Makes a counter of the things that the plural noun names. */
  public ArrivalCounter(String unit) {
    this.unit = unit;
  }

  public void add(long arrived) {
    long total = count.addAndGet(arrived);
    Waiter waiting = waiter;
    if (waiting != null && total >= waiting.expected()) {
      LockSupport.unpark(waiting.thread());
    }
  }

  public void reset() {
    count.set(0);
  }

  /**
   * Waits until so many have arrived, and returns their number. Each arrival restarts the timeout.
   */
  public long await(long expected, FailureLatch failures) {
    for (long known = count.get(); known < expected; known = count.get()) {
      long before = known;
      failures.await(
          (expected - known) + " " + unit + " from other workers",
          millis -> sleep(expected, millis) > before);
    }
    failures.check();
    return count.get();
  }

  /** Returns the count once it is complete, or after about the given time. */
  private long sleep(long expected, long millis) throws InterruptedException {
    waiter = new Waiter(Thread.currentThread(), expected);
    if (count.get() < expected) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
    waiter = null;
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return count.get();
  }
}
