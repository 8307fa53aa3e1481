package fathom.coordinator;

import fathom.coordinator.recovery.Backoff;
import fathom.coordinator.recovery.CheckpointCommitter;
import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.RetryBudget;
import fathom.coordinator.round.SearchCounts;
import fathom.model.Problem;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, across a job's epochs, how long it waits after a fault and when it gives up. */
final class FaultHandler {
  private final JobContext context;
  private final RetryBudget budget = new RetryBudget();
  private final Backoff backoff;
  private @Nullable DiskWait diskWait;

  /** How much work a full disk has undone, which the next epoch saves as it does it again. */
  private long undoneNanos;

  /** One fault can be reported in several ways, so each epoch is charged only once. */
  private boolean isEpochCharged;

  FaultHandler(JobContext context) {
    this.context = context;
    backoff = new Backoff(context.clockNanos());
  }

  /** Takes an event, and returns the commands that poll a full disk. */
  List<AddressedCommand> accept(JobEvent event) {
    if (diskWait == null) {
      return List.of();
    }
    List<AddressedCommand> polls = diskWait.accept(event);
    diskWait = diskWait.isOver() ? null : diskWait;
    return polls;
  }

  void epochBegins(Epoch next) {
    next.committer().redo(undoneNanos);
    undoneNanos = 0;
    isEpochCharged = false;
  }

  /** Delays the next epoch, for longer with each fault in a row. */
  void backOff(String cause) {
    backoff.hold(cause);
  }

  /** A lost worker explains why its peers could not reach it, so there is no need to wait. */
  void workerLost() {
    backoff.reset();
  }

  /**
   * A failed write leaves a worker in no state to be saved. So the work since the last checkpoint
   * is done once more, with frequent checkpoints, and only then does the job wait for room.
   *
   * @param workers those of the epoch that remain, which were sent {@code Finish} in {@code
   *     finishEpoch}
   */
  void diskFull(Epoch ended, String message, List<String> workers, long finishEpoch) {
    if (ended.isLoading() && ended.keepsShares()) {
      // Kept levels are on the disk twice while they are copied, so a plain restore may still fit.
      return;
    }
    if (ended.isLoading() || ended.committer().isRedoing()) {
      String cause = CheckpointCommitter.describeFullDisk(context.journal(), message);
      diskWait = new DiskWait(cause, workers, finishEpoch, context.clockNanos());
    } else {
      undoneNanos = Math.max(1, ended.committer().unsavedNanos());
    }
  }

  /** Counts a fault against the {@link RetryBudget}, and returns a problem if that is used up. */
  Optional<Problem> charge(int weight, String message, SearchCounts counts) {
    long reached = counts.depth() + counts.samples.completed().behaviours();
    boolean isUsedUp = !isEpochCharged && budget.add(weight, reached, context.journal().latest());
    isEpochCharged = true;
    String why = "The job failed " + budget.faults() + " times in a row, and got no further.";
    return isUsedUp ? Optional.of(new Problem(message, null, List.of(why))) : Optional.empty();
  }

  boolean mustWait() {
    return backoff.isWaiting() || diskWait != null;
  }

  /** Why the next epoch is delayed, for the user; empty if there is nothing to tell yet. */
  String waitReason() {
    if (diskWait != null && diskWait.isWatching()) {
      return diskWait.cause();
    }
    return backoff.isWaiting() ? backoff.cause() : "";
  }
}
