package fathom.coordinator.recovery;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A wait that doubles with each fault in a row. */
public final class Backoff {
  private static final long FIRST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long MOST_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final LongSupplier clockNanos;
  private long waitNanos = FIRST_NANOS;
  private long untilNanos;
  private String cause = "";

  public Backoff(LongSupplier clockNanos) {
    this.clockNanos = clockNanos;
  }

  public void hold(String message) {
    hold(message, 0);
  }

  /** The same, but for no less than the given time. */
  void hold(String message, long leastNanos) {
    cause = message;
    untilNanos = clockNanos.getAsLong() + Math.max(waitNanos, leastNanos);
    waitNanos = Math.min(MOST_NANOS, 2 * waitNanos);
  }

  /** Forgets the faults, after a success. */
  public void reset() {
    cause = "";
    waitNanos = FIRST_NANOS;
  }

  public boolean isWaiting() {
    return !cause.isEmpty() && clockNanos.getAsLong() - untilNanos < 0;
  }

  /** The last fault; empty after a reset. */
  public String cause() {
    return cause;
  }
}
