package fathom.coordinator;

import fathom.coordinator.RunStatus.Phase;
import fathom.coordinator.recovery.CheckpointCommitter;
import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.Placement;
import fathom.coordinator.recovery.RetryBudget;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.search.SecondSearch;
import fathom.model.Problem;
import fathom.protocol.FaultKind;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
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
 * A job's life cycle as a state machine: events go in and commands come out. The clock and the
 * store are passed in, and it starts no thread. It runs one {@link Epoch} after another.
 *
 * <pre>
 * state       when                                          next
 * between     a tick finds enough workers                   claim an epoch, from the last checkpoint
 * an epoch    the search has a verdict                      closing
 *             ... that rests on an unproved reduction       between, and then a second search
 *             a worker joins or leaves                      checkpoint, between
 *             the levels call for fewer or more workers     checkpoint, between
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
  private static final long REPLACEMENT_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Workers often join together, and one resizing should do for them all. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How long a stop waits for the spec's code to reach a barrier. */
  private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final JobContext context;
  private final RunPolicy policy;
  private final Journal journal;
  private final LongSupplier clockNanos;
  private final WorkerRoster roster = new WorkerRoster();
  private Parallelism parallelism = new Parallelism();
  private final FaultHandler faults;
  private final ResultBuilder results;
  private final List<AddressedCommand> commands = new ArrayList<>();
  private long leastEpoch;
  private int minWorkers;

  /** The epoch that runs; null between two. */
  private @Nullable Epoch epoch;

  /** The latest epoch, whether it runs or not; null before the first. */
  private @Nullable Epoch last;

  private @Nullable JobShutdown closing;
  private SearchMode mode;

  /** Why the next epoch is a recovery; null if it is the job's first. */
  private @Nullable String cause;

  private boolean followsFault;
  private boolean isStopAsked;
  private long startNanos;
  private long joinedNanos;
  private long waitingSinceNanos;

  /**
   * Makes a job that has no workers yet.
   *
   * @param leastEpoch above every epoch that its workers have had for other jobs
   */
  public Lifecycle(RunPolicy policy, Journal journal, long leastEpoch, LongSupplier clockNanos) {
    this.policy = policy;
    this.journal = journal;
    this.leastEpoch = leastEpoch;
    minWorkers = policy.minWorkers();
    this.clockNanos = clockNanos;
    context = new JobContext(policy, journal, clockNanos);
    faults = new FaultHandler(context);
    results = new ResultBuilder(context);
    mode = SearchMode.of(journal.job());
    waitingSinceNanos = clockNanos.getAsLong();
  }

  /** Takes an event, and returns the commands that follow from it. */
  public List<AddressedCommand> accept(JobEvent event) {
    commands.clear();
    if (closing != null) {
      closing.accept(event);
      if (event instanceof JobEvent.Leaving leaving) {
        release(leaving.worker());
      }
    } else {
      commands.addAll(faults.accept(event));
      react(event);
      if (epoch != null) {
        supervise(epoch);
      } else if (closing == null && event instanceof JobEvent.Tick) {
        begin();
      }
    }
    return List.copyOf(commands);
  }

  private void react(JobEvent event) {
    if (event instanceof JobEvent.Reported reported) {
      if (epoch != null) {
        commands.addAll(epoch.accept(reported.worker(), reported.report()));
        results.learnFrom(epoch.exploration());
        if (mode.takesCheckpoints() && !epoch.isSerial()) {
          parallelism.observe(epoch.counts());
        }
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
    } else if (event instanceof JobEvent.Allotted allotted) {
      minWorkers = allotted.workers();
    } else if (event instanceof JobEvent.Cancel) {
      close(EpochExit.Decided.as(Verdict.CANCELLED));
    } else if (event instanceof JobEvent.Stop) {
      isStopAsked = true;
      if (epoch == null || epoch.isLoading()) {
        close(EpochExit.Decided.as(Verdict.STOPPED));
      }
    } else if (epoch != null) {
      commands.addAll(epoch.tick());
    }
  }

  private void lose(JobEvent.Lost lost) {
    if (!roster.remove(lost.worker()) || last == null || !last.workers().contains(lost.worker())) {
      return;
    }
    // Its peers may have noticed first, and the epoch may be over for that reason.
    if (epoch != null || followsFault) {
      endEpoch(lost.message(), true);
      faults.workerLost();
      charge(RetryBudget.DEATH, lost.message());
    }
  }

  /** Acts on how the epoch has ended, or on what should end it. */
  private void supervise(Epoch running) {
    EpochExit exit = running.exit();
    if (exit instanceof EpochExit.Decided decided) {
      close(decided);
    } else if (exit instanceof EpochExit.Unproved unproved) {
      EpochExit.Decided first = results.handOver(unproved.decided());
      searchAgain(new DeclaredSearch(resultOf(first), unproved.obstacles(), first.isFinal()));
      endEpoch(null, false);
      releaseAll();
    } else if (exit instanceof EpochExit.Broken broken) {
      recover(running, broken);
    } else if (exit instanceof EpochExit.Superseded superseded) {
      // If that is another coordinator's doing, the next claim fails.
      leastEpoch = Math.max(leastEpoch, superseded.epoch() + 1);
      endEpoch(running.isLoading() ? cause : "a worker was in a later epoch", followsFault);
    } else if (exit != null || (running.isLoading() && roster.hasLeavers())) {
      boolean isNarrow = parallelism.limit(roster.size()) < roster.size();
      String change =
          isNarrow ? "narrow levels are quicker on one worker" : "the workers have changed";
      endEpoch(running.isLoading() ? cause : change, false);
    } else if (mustStop()) {
      if (isStopAsked) {
        running.yieldSoon();
      } else {
        running.expire();
      }
      if (running.committer().isHeld()) {
        String lost = "The work since the last checkpoint could not be saved.";
        var problem = new Problem(running.committer().reason(), null, List.of(lost));
        close(new EpochExit.Decided(Verdict.STOPPED, problem, List.of(), false));
      } else if (isOverdue()) {
        close(EpochExit.Decided.as(Verdict.STOPPED));
      }
    } else if (running.isLoading() && journal.latest() != null && hasNewWorkers(running)) {
      // Start again, so that the first few workers need not restore what many had held.
      endEpoch(cause, followsFault);
    } else if (roster.hasLeavers()) {
      running.yieldSoon();
    } else if (hasNewWorkers(running) || usableWorkers() < running.workers().size()) {
      running.yieldAtRest(usableWorkers());
    }
  }

  private void searchAgain(DeclaredSearch declared) {
    mode = new SearchMode.Unreduced(new SecondSearch(declared, journal.job().maxDepth()));
    parallelism = new Parallelism();
  }

  private int usableWorkers() {
    return parallelism.limit(Math.min(roster.size(), journal.job().shards()));
  }

  private boolean hasNewWorkers(Epoch running) {
    return usableWorkers() > running.workers().size()
        && clockNanos.getAsLong() - joinedNanos >= QUIET_NANOS;
  }

  private void recover(Epoch ended, EpochExit.Broken broken) {
    endEpoch(broken.message(), true);
    if (broken.kind() == FaultKind.DISK || broken.kind() == FaultKind.FATAL) {
      // Disk or memory has run out, so the workers begin again with all of theirs free.
      releaseAll();
    }
    switch (broken.kind()) {
      case PEER, STORE -> faults.backOff(broken.message());
      case DISK -> faults.diskFull(ended, broken.message(), remainingWorkers(ended), epoch());
      case DAMAGE -> refuse(journal.refuseLatest(broken.message()));
      case MACHINE -> charge(RetryBudget.MACHINE, broken.message());
      case FATAL -> charge(RetryBudget.FATAL, broken.message());
    }
    // A run that is too short for a checkpoint is not worth doing twice.
    if (broken.kind() == FaultKind.FATAL && journal.latest() == null && closing == null) {
      giveUp(new Problem(broken.message(), null, List.of()));
    }
  }

  private List<String> remainingWorkers(Epoch ended) {
    return ended.workers().stream().filter(roster::contains).toList();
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

  private void charge(int weight, String message) {
    faults.charge(weight, message, results.counts(last)).ifPresent(this::giveUp);
  }

  private void giveUp(Problem problem) {
    close(mode.giveUp(problem));
  }

  /**
   * Ends the running epoch, if there is one. If there is a checkpoint to go on from, the workers
   * that stay are told nothing, so that they still have their shares when the next epoch begins.
   */
  private void endEpoch(@Nullable String why, boolean isFault) {
    Epoch ended = epoch;
    epoch = null;
    if (ended != null) {
      roster.engaged().stream()
          .filter(worker -> journal.latest() == null || roster.isLeaving(worker))
          .forEach(this::release);
      // Workers that left in good order have no replacements to wait for.
      waitingSinceNanos = clockNanos.getAsLong() - (isFault ? 0 : REPLACEMENT_NANOS);
    }
    cause = why;
    followsFault = isFault;
  }

  private void releaseAll() {
    roster.engaged().forEach(this::release);
  }

  private void release(String worker) {
    roster.disengage(worker);
    if (roster.contains(worker)) {
      commands.add(new AddressedCommand(worker, new Command.Finish(epoch())));
    }
    if (roster.isLeaving(worker)) {
      roster.remove(worker);
    }
  }

  /** Starts the next epoch, if the time for that has come. */
  private void begin() {
    if (mode.outlastsTimeLimit(journal.latest()) ? isStopAsked : mustStop()) {
      if (!mode.takesCheckpoints() && !isStopAsked) {
        giveUp(new Problem("the time was up", null, List.of()));
      } else {
        close(EpochExit.Decided.as(Verdict.STOPPED));
      }
      return;
    }
    if (faults.mustWait()) {
      return;
    }
    try {
      if (policy.use().resumes() && !journal.ownsStore()) {
        openStore();
      }
      if (closing == null && hasEnoughWorkers()) {
        startEpoch();
      }
    } catch (IOException e) {
      faults.backOff(CheckpointCommitter.describe(journal, e));
    } catch (ResumeRefusedException refusal) {
      refuse(refusal);
    }
  }

  /** Reads the store at first, and again just before the first claim, since it may have changed. */
  private void openStore() throws IOException {
    if (journal.isOpen() && !hasEnoughWorkers()) {
      return;
    }
    Result recorded = journal.open().result();
    cause = journal.resumption();
    // A cluster's job keeps its recorded verdict. A local check needs one from this engine.
    if (recorded != null
        && (policy.use() == RunPolicy.Use.RECORD || !journal.hasOutdatedResult())) {
      closing = new JobShutdown(context, true, List.of(), null, () -> recorded);
    }
  }

  /**
   * Whether it has nothing to go on from, and so will not start with fewer workers than it asks.
   */
  public boolean isYetToBegin() {
    return epoch == null && closing == null && journal.isOpen() && !hasBegun();
  }

  private boolean hasBegun() {
    return cause != null || mode instanceof SearchMode.Unreduced;
  }

  private boolean hasEnoughWorkers() {
    boolean acceptsFewer =
        hasBegun() && clockNanos.getAsLong() - waitingSinceNanos >= REPLACEMENT_NANOS;
    return roster.size() >= (acceptsFewer ? 1 : minWorkers);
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
    if (mode instanceof SearchMode.Declared && latest != null && latest.declared() != null) {
      searchAgain(latest.declared());
    }
    Placement held = last == null || roster.engaged().isEmpty() ? Placement.NONE : last.held();
    var next = new Epoch(context, number, roster.first(usableWorkers()), followsFault, mode, held);
    roster.engaged().stream().filter(it -> !next.workers().contains(it)).forEach(this::release);
    roster.engage(next.workers());
    if (last != null) {
      next.counts().samples.inherit(last.counts().samples);
    }
    faults.epochBegins(next);
    epoch = next;
    last = next;

    commands.addAll(next.start(site));
  }

  private void close(EpochExit.Decided exit) {
    EpochExit.Decided decided = results.conclude(exit);
    boolean isOverBudget = epoch != null && epoch.exploration().isOverBudget();
    List<String> busy = roster.engaged();
    epoch = null;
    releaseAll();
    Supplier<Result> result = () -> mode.conclude(resultOf(decided), isOverBudget);
    closing = new JobShutdown(context, mode.isFinal(decided), busy, last, result);
  }

  private boolean mustStop() {
    Duration maxTime = policy.maxTime();
    return isStopAsked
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

  /** Whether it {@link #isStuck} in its search, as opposed to building a trace. */
  public boolean isHung() {
    return isStuck() && epoch != null && !epoch.isTracing();
  }

  /**
   * Whether the job should have stopped, and {@link #isStuck}. A time limit never interrupts the
   * building of a trace.
   */
  public boolean isOverdue() {
    return mustStop() && isStuck() && (isStopAsked || epoch == null || !epoch.isTracing());
  }

  /** Whether a tick would start an epoch at once. */
  public boolean isReady() {
    return epoch == null && closing == null && !faults.mustWait() && hasEnoughWorkers();
  }

  /**
   * The epoch of the {@code Finish} commands that release workers. No coordinator searches in it,
   * so it harms none.
   */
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
        results.counts(last).progress(last == null ? 0 : last.roundNanos() - startNanos),
        epoch == null ? null : epoch.exploration().cycles(),
        ended != null ? ended : resultOf(results.soFar()),
        last == null ? List.of() : List.copyOf(last.workers()),
        checkpointDepth(),
        journal.commits());
  }

  private Phase phase() {
    if (closing != null) {
      return result() != null ? Phase.ENDED : closing.fault().isEmpty() ? Phase.SAVING : Phase.HELD;
    } else if (epoch == null) {
      return faults.waitReason().isEmpty() ? Phase.WAITING : Phase.HELD;
    } else if (!epoch.committer().fault().isEmpty()) {
      return Phase.HELD;
    }
    return epoch.isLoading() ? Phase.LOADING : epoch.isSaving() ? Phase.SAVING : Phase.SEARCHING;
  }

  private String note() {
    if (closing != null) {
      return closing.fault();
    } else if (mode instanceof SearchMode.Unreduced && phase() == Phase.SEARCHING) {
      return "searching again, without the reductions that are not proved";
    } else if (epoch != null) {
      return epoch.isLoading() && cause != null ? cause : epoch.committer().fault();
    } else if (!faults.waitReason().isEmpty()) {
      return faults.waitReason();
    }
    int wanted = cause == null || roster.size() > 0 ? minWorkers : 1;
    return hasEnoughWorkers() ? "" : roster.size() + " of " + wanted + " workers have joined";
  }

  private int checkpointDepth() {
    Checkpoint latest = journal.latest();
    return latest == null ? 0 : latest.counts().depth();
  }

  private Result resultOf(EpochExit.Decided decided) {
    return results.build(decided, mode, last);
  }
}
