package fathom.coordinator.sharing;

import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the scheduler has learnt of one job, and the workers that it has. */
final class ScheduledJob {
  private static final long LARGE_NANOS = TimeUnit.SECONDS.toNanos(JobDemand.LARGE_SECONDS);

  /** How much longer a large job may hang, since it has up to a checkpoint's interval to lose. */
  private static final long LARGE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(100);

  final JobDemand demand;

  /** Those that it may send commands to, in the order in which it got them. */
  final List<PooledWorker> workers = new ArrayList<>();

  boolean isStarted;
  boolean isLarge;

  /** Whether it has work to go on with, so that it no longer waits for its {@code minWorkers}. */
  boolean hasBegun;

  /**
   * Whether it searches in memory on one worker, so that a change of workers loses all its work.
   */
  boolean isSerial;

  int lostSides;

  /** How many workers it was last told to wait for. */
  int allotted;

  private long searchedNanos;
  private long reportedNanos;
  private @Nullable Long hungSinceNanos;

  ScheduledJob(JobDemand demand) {
    this.demand = demand;
    isLarge = demand.isLarge();
    hasBegun = demand.isLarge();
    allotted = demand.minWorkers();
  }

  String id() {
    return demand.id();
  }

  /** Owners' names ignore case. */
  String owner() {
    return demand.owner().toLowerCase(Locale.ROOT);
  }

  int minWorkers() {
    return hasBegun ? 1 : demand.minWorkers();
  }

  int maxWorkers() {
    return isSerial ? 1 : demand.maxWorkers();
  }

  boolean isOnSide() {
    return !workers.isEmpty() && workers.get(0).isSide;
  }

  /** The whole workers that it has, and has not been asked to give up. */
  List<PooledWorker> held() {
    return workers.stream().filter(it -> !it.isSide && !it.isRecalled()).toList();
  }

  /**
   * Learns from a report, and says whether that changes what the job should have. Only a report can
   * show a job to be large, so one that is caught in an endless loop takes no worker from another.
   */
  boolean learnFrom(Report report, long nowNanos) {
    boolean wasLarge = isLarge;
    boolean wasSerial = isSerial;
    if (report instanceof Report.Loaded loaded) {
      isSerial = loaded.description().serialOrder() != null;
    } else if (hasBegun && !(report instanceof Report.Done)) {
      searchedNanos += nowNanos - reportedNanos;
      isLarge |= searchedNanos >= LARGE_NANOS;
    }
    reportedNanos = nowNanos;
    return isLarge != wasLarge || isSerial != wasSerial;
  }

  /** Begins an epoch. The time between two is no part of the search. */
  void loads(long nowNanos) {
    hasBegun = true;
    reportedNanos = nowNanos;
  }

  void setHung(boolean isHung, long nowNanos) {
    if (!isHung) {
      hungSinceNanos = null;
    } else if (hungSinceNanos == null) {
      hungSinceNanos = nowNanos;
    }
  }

  boolean isHung() {
    return hungSinceNanos != null;
  }

  /** Whether a worker that another job waits for is to be taken from it without a checkpoint. */
  boolean hasHungTooLong(long nowNanos) {
    return hungSinceNanos != null
        && (!isLarge || nowNanos - hungSinceNanos >= LARGE_PATIENCE_NANOS);
  }
}
