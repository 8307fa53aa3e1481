package fathom.coordinator.jobs;

import java.util.function.LongSupplier;

/**
 * A job's time, in nanoseconds. It stands still while other jobs have all the workers, so that the
 * wait counts against no {@code --max-time}. Any thread may use it.
 */
final class JobClock implements LongSupplier {
  private final LongSupplier real;
  private long skippedNanos;
  private long stoppedNanos;
  private boolean isStopped;

  JobClock(LongSupplier real) {
    this.real = real;
  }

  @Override
  public synchronized long getAsLong() {
    return (isStopped ? stoppedNanos : real.getAsLong()) - skippedNanos;
  }

  synchronized void setStopped(boolean stops) {
    if (stops && !isStopped) {
      stoppedNanos = real.getAsLong();
    } else if (!stops && isStopped) {
      skippedNanos += real.getAsLong() - stoppedNanos;
    }
    isStopped = stops;
  }
}
