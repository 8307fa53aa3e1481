package fathom.coordinator;

import fathom.coordinator.RunStatus.Phase;
import fathom.coordinator.recovery.Backoff;
import fathom.coordinator.recovery.CheckpointCommitter;
import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.RetryBudget;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.round.SearchCounts;
import fathom.coordinator.search.SecondSearch;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.protocol.FaultKind;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.DeclaredSearch;
import fathom.protocol.control.Command;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A job's life as a state machine: events go in and orders come out. The clock and the store are
 * passed in, and it starts no thread. It runs one {@link Epoch} after another.
 *
 * <pre>
 * state       when                                          next
 * between     a tick finds enough workers                   claim an epoch, from the last checkpoint
 * an epoch    the search has a verdict                      closing
 *             ... that rests on an unproved reduction       between, and then a second search
 *             a worker joins or leaves                      checkpoint, between
 *             stop, or the time is up                       checkpoint, closing
 *             a worker is lost or fails                     between; closing if that keeps happening
 *             a peer is out of reach                        between, after a wait
 *             a disk is full                                between, to redo the work and save it
 *             ... and that has been done                    between, once there is more room
 *             the checkpoint is damaged                     closing, with the store left alone
 * any         cancel; or stop, with nothing to save         closing
 *             another coordinator has claimed an epoch      closing, as failed
 * closing     the workers are free, and the store is tidy   the end
 * </pre>
 */
public final class Lifecycle {
  /** How long a job that has begun waits for lost workers' replacements. */
  private static final long GATHER_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Workers often join together, and one resizing should do for them all. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How long a stop waits for the spec's code to reach a barrier. */
  private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final JobContext context;
  private final RunPolicy policy;
  private final Journal journal;
  private final LongSupplier clockNanos;
  private final WorkerRoster roster = new WorkerRoster();
  private final RetryBudget strikes = new RetryBudget();
  private final KnownVerdict known;
  private final Backoff backoff;
  private final List<AddressedCommand> orders = new ArrayList<>();
  private long leastEpoch;

  /** The epoch that runs; null between two. */
  private @Nullable Epoch epoch;

  /** The latest epoch, whether it runs or not. */
  private @Nullable Epoch last;

  private @Nullable JobShutdown closing;
  private @Nullable DiskWait diskWait;

  /** How much work a full disk has undone, which the next epoch saves as it does it again. */
  private long undoneNanos;

  /** Null until a search under unproved reductions has ended. */
  private @Nullable SecondSearch second;

  /** Why the next epoch is a recovery; null if it is the job's first. */
  private @Nullable String cause;

  private boolean hasStruck;
  private boolean followsFault;
  private boolean stops;
  private long startNanos;
  private long joinedNanos;
  private long gatherNanos;

  /**
   * Makes a job that has no workers yet.
   *
   * @param leastEpoch above every epoch that the team's workers have had for other jobs
   */
  public Lifecycle(RunPolicy policy, Journal journal, long leastEpoch, LongSupplier clockNanos) {
    this.policy = policy;
    this.journal = journal;
    this.leastEpoch = leastEpoch;
    this.clockNanos = clockNanos;
    context = new JobContext(policy, journal, clockNanos);
    known = new KnownVerdict(policy.use());
    backoff = new Backoff(clockNanos);
    gatherNanos = clockNanos.getAsLong();
  }

  /** Takes an event, and returns the orders that follow from it. */
  public List<AddressedCommand> accept(JobEvent event) {
    orders.clear();
    if (closing != null) {
      closing.accept(event);
      if (event instanceof JobEvent.Leaving leaving) {
        release(leaving.worker());
      }
    } else {
      if (diskWait != null) {
        orders.addAll(diskWait.accept(event));
        diskWait = diskWait.isOver() ? null : diskWait;
      }
      react(event);
      if (epoch != null) {
        steer(epoch);
      } else if (closing == null && event instanceof JobEvent.Tick) {
        begin();
      }
    }
    return List.copyOf(orders);
  }

  private void react(JobEvent event) {
    if (event instanceof JobEvent.Reported reported) {
      if (epoch != null) {
        orders.addAll(epoch.accept(reported.worker(), reported.report()));
        known.learnFrom(epoch.search());
      }
    } else if (event instanceof JobEvent.Joined joined) {
      roster.add(joined);
      joinedNanos = clockNanos.getAsLong();
    } else if (event instanceof JobEvent.Leaving leaving) {
      roster.markLeaving(leaving.worker());
      if (epoch == null || !epoch.workers().contains(leaving.worker())) {
        release(leaving.worker());
      }
    } else if (event instanceof JobEvent.Lost lost) {
      lose(lost);
    } else if (event instanceof JobEvent.Cancel) {
      close(EpochExit.Decided.as(Verdict.CANCELLED));
    } else if (event instanceof JobEvent.Stop) {
      stops = true;
      if (epoch == null || epoch.isLoading()) {
        close(EpochExit.Decided.as(Verdict.STOPPED));
      }
    } else if (epoch != null) {
      orders.addAll(epoch.tick());
    }
  }

  private void lose(JobEvent.Lost lost) {
    if (!roster.remove(lost.worker()) || last == null || !last.workers().contains(lost.worker())) {
      return;
    }
    // Its peers may have noticed first, and the epoch may be over for that reason.
    if (epoch != null || followsFault) {
      retire(lost.message(), true);
      backoff.reset();
      strike(RetryBudget.DEATH, lost.message());
    }
  }

  /** Acts on how the epoch has ended, or on what should end it. */
  private void steer(Epoch running) {
    EpochExit exit = running.exit();
    if (exit instanceof EpochExit.Decided decided) {
      close(decided);
    } else if (exit instanceof EpochExit.Unproved unproved) {
      EpochExit.Decided first = unproved.decided();
      searchAgain(new DeclaredSearch(resultOf(first), unproved.obstacles(), first.isFinal()));
      retire(null, false);
    } else if (exit instanceof EpochExit.Broken broken) {
      recover(running, broken);
    } else if (exit instanceof EpochExit.Outranked outranked) {
      // If that is another coordinator's doing, the next claim fails.
      leastEpoch = Math.max(leastEpoch, outranked.epoch() + 1);
      retire(running.isLoading() ? cause : "a worker was in a later epoch", followsFault);
    } else if (exit != null || (running.isLoading() && roster.hasLeavers())) {
      retire(running.isLoading() ? cause : "the workers have changed", false);
    } else if (mustStop()) {
      if (stops) {
        running.yieldSoon();
      } else {
        running.expire();
      }
      if (running.saver().isHeld()) {
        String lost = "The work since the last checkpoint could not be saved.";
        var problem = new Problem(running.saver().reason(), null, List.of(lost));
        close(new EpochExit.Decided(Verdict.STOPPED, problem, List.of(), false));
      } else if (isOverdue()) {
        close(EpochExit.Decided.as(Verdict.STOPPED));
      }
    } else if (running.isLoading() && journal.latest() != null && hasRecruits(running)) {
      // The first workers to come should not restore, between them, what was held by many.
      retire(cause, followsFault);
    } else if (roster.hasLeavers()) {
      running.yieldSoon();
    } else if (hasRecruits(running)) {
      running.yieldAtRest();
    }
  }

  private void searchAgain(DeclaredSearch declared) {
    second = new SecondSearch(declared, journal.job().maxDepth());
  }

  private boolean hasRecruits(Epoch running) {
    return Math.min(roster.size(), journal.job().shards()) > running.workers().size()
        && clockNanos.getAsLong() - joinedNanos >= QUIET_NANOS;
  }

  private void recover(Epoch ended, EpochExit.Broken broken) {
    retire(broken.message(), true);
    switch (broken.trouble()) {
      case PEER, STORE -> backoff.hold(broken.message());
      case DISK -> meetFullDisk(ended, broken.message());
      case DAMAGE -> refuse(journal.refuseLatest(broken.message()));
      case MACHINE -> strike(RetryBudget.MACHINE, broken.message());
      case FATAL -> strike(RetryBudget.FATAL, broken.message());
    }
    // A run that is too short for a checkpoint is not worth doing twice.
    if (broken.trouble() == FaultKind.FATAL && journal.latest() == null && closing == null) {
      giveUp(new Problem(broken.message(), null, List.of()));
    }
  }

  /**
   * A failed write leaves a worker in no state to be saved. So the work since the last checkpoint
   * is done once more, with frequent checkpoints, and only then does the job wait.
   */
  private void meetFullDisk(Epoch ended, String message) {
    if (ended.isLoading() || ended.saver().isHasty()) {
      String why = CheckpointCommitter.waitsForRoom(journal, message);
      diskWait =
          new DiskWait(
              why, ended.workers().stream().filter(roster::contains).toList(), epoch(), clockNanos);
    } else {
      undoneNanos = Math.max(1, ended.saver().unsavedNanos());
    }
  }

  /** A cluster keeps a job with a damaged checkpoint as paused, until its user resumes it. */
  private void refuse(ResumeRefusedException refusal) {
    boolean isOnCluster = policy.use() == RunPolicy.Use.RECORD;
    if (!isOnCluster) {
      journal.withdrawClaims();
    }
    Verdict verdict = isOnCluster && refusal.isDamage() ? Verdict.STOPPED : Verdict.FAILED;
    close(new EpochExit.Decided(verdict, refusal.problem(), List.of(), false));
  }

  private void strike(int weight, String message) {
    long reached = tally().depth() + tally().samples.settled().behaviours();
    boolean isOut = !hasStruck && strikes.add(weight, reached, journal.latest());
    hasStruck = true;
    if (isOut) {
      String why = "The job failed " + strikes.faults() + " times in a row, and got no further.";
      giveUp(new Problem(message, null, List.of(why)));
    }
  }

  /** A second search that cannot go on, as for want of memory, leaves the first its result. */
  private void giveUp(Problem problem) {
    close(
        second == null
            ? EpochExit.Decided.failed(problem)
            : new EpochExit.Decided(Verdict.of(Outcome.UNSUPPORTED), problem, List.of(), false));
  }

  /** Ends the running epoch, if there is one. Its workers drop what they hold. */
  private void retire(@Nullable String why, boolean isFault) {
    Epoch ended = epoch;
    epoch = null;
    if (ended != null) {
      ended.workers().forEach(this::release);
      // Workers that left in good order have no replacements to wait for.
      gatherNanos = clockNanos.getAsLong() - (isFault ? 0 : GATHER_NANOS);
    }
    cause = why;
    followsFault = isFault;
  }

  private void release(String worker) {
    if (roster.contains(worker)) {
      orders.add(new AddressedCommand(worker, new Command.Finish(epoch())));
    }
    if (roster.isLeaving(worker)) {
      roster.remove(worker);
    }
  }

  /** Starts the next epoch, if the time for that has come. */
  private void begin() {
    // A simulation whose time is up needs workers once more, to come to its verdict.
    // A second search needs them too, for the checkpoint that keeps the first one's result.
    boolean outlastsTime =
        journal.job().sampling() != null
            || (second != null && second.needsCheckpoint(journal.latest()));
    if (outlastsTime ? stops : mustStop()) {
      if (second != null && !second.takesCheckpoints() && !stops) {
        giveUp(new Problem("the time was up", null, List.of()));
      } else {
        close(EpochExit.Decided.as(Verdict.STOPPED));
      }
      return;
    }
    if (mustWait()) {
      return;
    }
    try {
      if (policy.use().resumes() && !journal.ownsStore()) {
        takeUpStore();
      }
      if (closing == null && hasEnoughWorkers()) {
        startEpoch();
      }
    } catch (IOException e) {
      backoff.hold(CheckpointCommitter.describe(journal, e));
    } catch (ResumeRefusedException refusal) {
      refuse(refusal);
    }
  }

  private boolean mustWait() {
    return backoff.isWaiting() || diskWait != null;
  }

  /** Reads the store at first, and again just before the first claim, since it may have changed. */
  private void takeUpStore() throws IOException {
    if (journal.isOpen() && !hasEnoughWorkers()) {
      return;
    }
    Result recorded = journal.open().result();
    cause = journal.resumption();
    // A cluster's job keeps the verdict that it has. A check wants that of this engine.
    if (recorded != null
        && (policy.use() == RunPolicy.Use.RECORD || !journal.hasOutdatedResult())) {
      closing = new JobShutdown(context, true, List.of(), null, () -> recorded);
    }
  }

  private boolean hasEnoughWorkers() {
    boolean hasBegun = cause != null || second != null;
    boolean makesDo = hasBegun && clockNanos.getAsLong() - gatherNanos >= GATHER_NANOS;
    return roster.size() >= (makesDo ? 1 : policy.minWorkers());
  }

  private void startEpoch() throws IOException {
    long number = journal.nextEpoch(leastEpoch);
    if (cause != null) {
      journal.recovers(new Recovery(checkpointDepth(), cause));
    }
    // A short run never touches an empty store: its first checkpoint makes the claim.
    CheckpointLocation site =
        policy.use().resumes() || journal.ownsStore() ? journal.claim() : null;
    if (last == null) {
      startNanos = clockNanos.getAsLong();
    }
    Checkpoint latest = journal.latest();
    if (second == null && latest != null && latest.declared() != null) {
      searchAgain(latest.declared());
    }
    var next =
        new Epoch(context, number, roster.first(journal.job().shards()), followsFault, second);
    if (last != null) {
      next.search().tally().samples.inherit(last.search().tally().samples);
    }
    next.saver().hasten(undoneNanos);
    undoneNanos = 0;
    epoch = next;
    last = next;
    hasStruck = false;
    orders.addAll(next.start(site));
  }

  private void close(EpochExit.Decided ending) {
    // The coordinator that has taken the job over will build the traces.
    EpochExit.Decided decided = journal.isTakenOver() ? ending : known.conclude(ending);
    Epoch ended = epoch;
    epoch = null;
    List<String> busy = new ArrayList<>(ended == null ? List.of() : ended.workers());
    busy.removeIf(worker -> !roster.contains(worker));
    busy.forEach(this::release);
    SecondSearch again = second;
    if (again == null) {
      closing = new JobShutdown(context, decided.isFinal(), busy, last, () -> resultOf(decided));
    } else {
      boolean isCutShort = ended != null && ended.search().isOverBudget();
      Supplier<Result> result = () -> again.conclude(resultOf(decided), isCutShort);
      closing = new JobShutdown(context, again.isFinal(decided), busy, last, result);
    }
  }

  private boolean mustStop() {
    Duration maxTime = policy.maxTime();
    return stops
        || (maxTime != null
            && last != null
            && clockNanos.getAsLong() - startNanos >= maxTime.toNanos());
  }

  /** Whether the spec's code has kept the workers from a barrier for longer than a stop waits. */
  public boolean isStuck() {
    return epoch != null
        && epoch.runsSpec()
        && clockNanos.getAsLong() - epoch.roundNanos() >= STOP_NANOS;
  }

  /** Whether the job should have stopped, and {@link #isStuck}. A time limit spares a trace. */
  public boolean isOverdue() {
    return mustStop() && isStuck() && (stops || epoch == null || !epoch.isTracing());
  }

  /** Whether a tick would start an epoch at once. */
  public boolean isReady() {
    return epoch == null && closing == null && !mustWait() && hasEnoughWorkers();
  }

  /** The epoch in which workers are let go. No coordinator searches in it, so it harms none. */
  public long epoch() {
    return last == null ? leastEpoch - 1 : last.number() + 1;
  }

  /** The job's result; null until it has ended. */
  public @Nullable Result result() {
    return closing == null ? null : closing.result();
  }

  public RunStatus status() {
    Result ended = result();
    return new RunStatus(
        phase(),
        note(),
        tally().progress(last == null ? 0 : last.roundNanos() - startNanos),
        epoch == null ? null : epoch.search().cycles(),
        ended != null ? ended : resultOf(known.soFar()),
        last == null ? List.of() : List.copyOf(last.workers()),
        checkpointDepth());
  }

  private Phase phase() {
    if (closing != null) {
      return result() != null ? Phase.ENDED : closing.fault().isEmpty() ? Phase.SAVING : Phase.HELD;
    } else if (epoch == null) {
      boolean isHeld = backoff.isWaiting() || (diskWait != null && diskWait.isWatching());
      return isHeld ? Phase.HELD : Phase.WAITING;
    } else if (!epoch.saver().fault().isEmpty()) {
      return Phase.HELD;
    }
    return epoch.isLoading() ? Phase.LOADING : epoch.isSaving() ? Phase.SAVING : Phase.SEARCHING;
  }

  private String note() {
    if (closing != null) {
      return closing.fault();
    } else if (second != null && phase() == Phase.SEARCHING) {
      return "searching again, without the reductions that are not proved";
    } else if (epoch != null) {
      return epoch.isLoading() && cause != null ? cause : epoch.saver().fault();
    } else if (diskWait != null && diskWait.isWatching()) {
      return diskWait.cause();
    } else if (backoff.isWaiting()) {
      return backoff.cause();
    }
    int wanted = cause == null || roster.size() > 0 ? policy.minWorkers() : 1;
    return hasEnoughWorkers() ? "" : roster.size() + " of " + wanted + " workers have joined";
  }

  private int checkpointDepth() {
    Checkpoint latest = journal.latest();
    return latest == null ? 0 : latest.counts().depth();
  }

  private SearchCounts tally() {
    Checkpoint latest = journal.latest();
    return last != null
        ? last.search().tally()
        : new SearchCounts(0, latest == null ? CheckpointCounts.NONE : latest.counts());
  }

  private Result resultOf(EpochExit.Decided decided) {
    SearchCounts tally = tally();
    // The traces of a search are all violations, or all ways to its goals.
    boolean areGoals =
        decided.violations().stream().allMatch(way -> way.finding().outcome() == Outcome.REACH);
    return new Result(
            decided.verdict(),
            decided.problem(),
            areGoals ? List.of() : decided.violations(),
            tally.levels(),
            tally.generated(),
            last == null ? null : last.search().description(),
            tally.shares(),
            journal.recoveries(),
            tally.coverage(),
            areGoals ? decided.violations() : List.of(),
            journal.job().sampling() == null ? null : tally.samples.all(),
            List.of(),
            null)
        .approximate(last == null ? List.of() : last.search().approximations());
  }
}
