package fathom.coordinator.sharing;

import fathom.coordinator.JobEvent;
import fathom.protocol.FaultKind;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import org.jspecify.annotations.Nullable;

/**
 * A worker or a side process, on its way from one job to the next.
 *
 * <pre>
 * stage      when                                          next
 * free       it is granted to a job                        held
 * held       the job is told that it is leaving            recalled
 * recalled   the job takes that event                      leaving
 * leaving    the job sends it Finish                       released
 * any        the job ends                                  released
 * released   it has dropped the job                        free
 *            it does not in time, or has had a fault       dismissed
 * </pre>
 *
 * A job also sends {@code Finish} to a worker that it keeps. That is why one counts as a release
 * only once the job knows that the worker is leaving.
 */
final class PooledWorker {
  enum Stage {
    FREE,
    HELD,
    RECALLED,
    LEAVING,
    RELEASED
  }

  final JobEvent.Joined joined;
  final @Nullable String sideKey;
  final boolean isSide;

  /** Whether its process wants to end. */
  boolean isRetiring;

  /** Whether its JVM is not fit for another job, as after running out of memory. */
  boolean isSpoiled;

  private Stage stage = Stage.FREE;
  private @Nullable String job;
  private @Nullable Command unanswered;
  private long sentNanos;
  private boolean hasModel;

  PooledWorker(JobEvent.Joined joined, @Nullable String sideKey, boolean isSide) {
    this.joined = joined;
    this.sideKey = sideKey;
    this.isSide = isSide;
  }

  String name() {
    return joined.worker();
  }

  Stage stage() {
    return stage;
  }

  /** The job that gets its reports; null if it is free, or its job has ended. */
  @Nullable String job() {
    return job;
  }

  /** Whether its job may still send it commands. */
  boolean isInUse() {
    return stage != Stage.FREE && stage != Stage.RELEASED;
  }

  boolean isRecalled() {
    return stage == Stage.RECALLED || stage == Stage.LEAVING;
  }

  void grantTo(String id) {
    job = id;
    stage = Stage.HELD;
  }

  void recall() {
    stage = Stage.RECALLED;
  }

  void recallIsKnown() {
    stage = stage == Stage.RECALLED ? Stage.LEAVING : stage;
  }

  void jobHasEnded() {
    job = null;
    stage = Stage.RELEASED;
  }

  void free() {
    job = null;
    stage = Stage.FREE;
  }

  void sent(Command command, long nowNanos) {
    unanswered = command;
    sentNanos = nowNanos;
    hasModel |= command instanceof Command.Load;
    if (command instanceof Command.Finish && stage == Stage.LEAVING) {
      stage = Stage.RELEASED;
    }
  }

  void answered(Report report) {
    isSpoiled |= report instanceof Report.Failed failed && failed.kind() == FaultKind.FATAL;
    if (unanswered != null && unanswered.epoch() == report.status().epoch()) {
      hasModel &= !(unanswered instanceof Command.Finish && report instanceof Report.Done);
      unanswered = null;
    }
  }

  /** Whether it is busy with a command that it got less than this long ago. */
  boolean isBusyWithin(long nanos, long nowNanos) {
    return unanswered != null && nowNanos - sentNanos < nanos;
  }

  /** Whether nothing of its last job is left that could reach the next. */
  boolean isClean() {
    return unanswered == null && !hasModel && !isSpoiled;
  }
}
