package fathom.coordinator;

import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The idle wait of a job that has filled a worker's disk. The same search would fill it again, so
 * the job goes on only when a disk has more room than it had, or when the workers have changed.
 */
final class DiskWait {
  private static final long POLL_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A quota that has been raised does not show in a disk's free space. */
  private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final long LEAST_GAIN_BYTES = 1 << 20;

  private final String cause;
  private final List<String> workers;
  private final long epoch;
  private final LongSupplier clockNanos;
  private final long startNanos;
  private final Set<String> awaited;

  /** Each disk's room once all the workers have deleted their files, since some may share one. */
  private final Map<String, Long> firstFreeBytes = new HashMap<>();

  private long polledNanos;
  private boolean hasChanged;

  /** Begins to wait. The workers have been sent {@code Finish} in the given epoch. */
  DiskWait(String cause, List<String> workers, long epoch, LongSupplier clockNanos) {
    this.cause = cause;
    this.workers = List.copyOf(workers);
    this.epoch = epoch;
    this.clockNanos = clockNanos;
    awaited = new HashSet<>(workers);
    startNanos = clockNanos.getAsLong();
    polledNanos = startNanos - POLL_NANOS;
  }

  /** Takes an event, and returns the commands that follow from it. */
  List<AddressedCommand> accept(JobEvent event) {
    if (event instanceof JobEvent.Reported reported) {
      if (reported.report().status().epoch() == epoch) {
        take(reported.worker(), reported.report());
      }
    } else if (!(event instanceof JobEvent.Tick)) {
      hasChanged = true;
    } else if (!isOver()
        && awaited.isEmpty()
        && clockNanos.getAsLong() - polledNanos >= POLL_NANOS) {
      polledNanos = clockNanos.getAsLong();
      awaited.addAll(workers);
      return workers.stream()
          .map(name -> new AddressedCommand(name, new Command.MeasureDisk(epoch)))
          .toList();
    }
    return List.of();
  }

  private void take(String worker, Report report) {
    awaited.remove(worker);
    hasChanged |= report instanceof Report.Stale;
    if (report instanceof Report.DiskRoom room) {
      long first = firstFreeBytes.computeIfAbsent(worker, name -> room.freeBytes());
      hasChanged |= room.freeBytes() - first >= Math.max(LEAST_GAIN_BYTES, first / 10);
    }
  }

  /** Whether the job should try again. */
  boolean isOver() {
    return hasChanged || clockNanos.getAsLong() - startNanos >= LONGEST_NANOS;
  }

  /**
   * Whether room that is made from now on will be noticed, so that the user can be asked for it.
   */
  boolean isWatching() {
    return firstFreeBytes.size() == workers.size();
  }

  String cause() {
    return cause;
  }
}
