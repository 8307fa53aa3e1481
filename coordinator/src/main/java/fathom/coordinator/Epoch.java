package fathom.coordinator;

import fathom.coordinator.recovery.CheckpointCommitter;
import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.Placement;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.Barrier;
import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.round.SearchCounts;
import fathom.coordinator.search.SecondSearch;
import fathom.coordinator.search.SerialDriver;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Drives an {@link Exploration} on one fixed set of workers, from the latest checkpoint to an
 * {@link EpochExit}. At its barriers, the {@link CheckpointCommitter} takes the checkpoints.
 */
final class Epoch implements Barrier {
  /** After a fault a checkpoint comes this soon, so that frequent faults cannot starve a job. */
  private static final long AFTER_FAULT_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** New workers are taken in within a level if there is one for so many old ones. */
  private static final int WORKERS_PER_JOINER = 4;

  private final JobContext context;
  private final long number;
  private final List<String> workers;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final boolean followsFault;
  private final SearchMode mode;
  private final ShardMap shards;
  private final Placement inherited;
  private final Placement placement;
  private final SearchCounts counts;
  private final EpochContext shared;
  private Exploration exploration;
  private CheckpointCommitter committer;
  private Model.@Nullable Description description;
  private Round<?> round = Round.idle();
  private long roundNanos;
  private boolean isLoading = true;
  private boolean yields;
  private boolean hasExpired;
  private int wantedWorkers;
  private @Nullable EpochExit exit;

  Epoch(
      JobContext context,
      long number,
      List<JobEvent.Joined> members,
      boolean followsFault,
      SearchMode mode,
      Placement inherited) {
    this.inherited = inherited;
    this.context = context;
    this.number = number;
    this.followsFault = followsFault;
    this.mode = mode;
    Map<String, String> addresses = new LinkedHashMap<>();
    members.forEach(member -> addresses.put(member.worker(), member.address()));
    Job job = context.journal().job();
    Checkpoint start = mode.startFrom(context.journal().latest());
    placement =
        inherited.next(
            addresses, job.shards(), start == null ? new Sections(Map.of()) : start.sections());
    workers = placement.workers();
    workers.forEach(worker -> indexes.put(worker, indexes.size()));
    wantedWorkers = workers.size();
    shards = placement.shards();
    counts =
        new SearchCounts(shards.workers(), start == null ? CheckpointCounts.NONE : start.counts());
    shared =
        new EpochContext(
            job, number, shards, context.policy(), start, placement.shares(), counts, this);
    exploration = mode.explore(shared);
    committer = new CheckpointCommitter(context, shared, exploration);
  }

  /** Returns the first commands. The site is null if the epoch has not been claimed yet. */
  List<AddressedCommand> start(@Nullable CheckpointLocation site) {
    Job job = context.journal().job();
    boolean isSecondSearch = mode instanceof SearchMode.Unreduced;
    return open(
        Round.all(
            shards.workers(),
            worker -> new Command.Load(number, job, shards, worker, isSecondSearch),
            Report.Loaded.class,
            reports -> {
              description = reports.get(0).description();
              if (isSerial() && job.sampling() == null) {
                // Only the compiled model can tell that it needs one.
                exploration = new SerialDriver(shared, description);
                committer = new CheckpointCommitter(context, shared, exploration);
              }
              return exploration.start(reports.get(0), site);
            }));
  }

  /**
   * Takes a report, and returns the commands that follow from it: none until a round is complete.
   */
  List<AddressedCommand> accept(String worker, Report report) {
    Integer index = indexes.get(worker);
    if (index == null || report.status().epoch() != number) {
      return List.of();
    }
    recordUsage(worker, report);
    if (report instanceof Report.Rejected rejected) {
      // A spec that has been searched before is now refused only by another version of Fathom.
      boolean wasAccepted = isLoading && context.journal().holdsCheckpoint();
      boolean isFinal = !wasAccepted && rejected.outcome() != Outcome.UNSUPPORTED;
      var decided =
          new EpochExit.Decided(
              Verdict.of(rejected.outcome()), rejected.problem(), List.of(), isFinal);
      // An unsound view can make a cycle that does not replay.
      boolean isFalseCycle = round.asksFor(Command.ReplayLasso.class);
      return step(() -> isFalseCycle ? proveReductions(decided) : leave(decided));
    } else if (report instanceof Report.Stale stale) {
      leave(new EpochExit.Superseded(stale.workerEpoch()));
    } else if (report instanceof Report.Failed failed
        && !CheckpointCommitter.handles(round, failed)) {
      String who = workers.size() > 1 ? worker + ": " : "";
      leave(new EpochExit.Broken(failed.kind(), who + failed.message()));
    } else if (report instanceof Report.Loaded loaded) {
      return step(
          () -> {
            context.journal().requireModel(worker, loaded.description().digest());
            return round.accept(index, report);
          });
    } else {
      return step(() -> round.accept(index, report));
    }
    return List.of();
  }

  /** Notes what a worker has used. */
  void recordUsage(String worker, Report report) {
    Integer index = indexes.get(worker);
    if (index != null) {
      counts.used(index, report.status().usage());
      committer.watchDisk(report.status().usage());
    }
  }

  /** Tries again to save, if the search is held for that. */
  List<AddressedCommand> tick() {
    return step(() -> Objects.<Round<?>>requireNonNullElse(committer.retry(), round));
  }

  private List<AddressedCommand> step(Supplier<Round<?>> next) {
    try {
      Round<?> opened = next.get();
      return opened == round ? List.of() : open(opened);
    } catch (ResumeRefusedException refusal) {
      leave(EpochExit.Decided.failed(refusal.problem()));
    } catch (IllegalStateException broken) {
      leave(new EpochExit.Broken(FaultKind.FATAL, "internal error: " + broken.getMessage()));
    }
    return List.of();
  }

  private List<AddressedCommand> open(Round<?> next) {
    round = next;
    roundNanos = context.clockNanos().getAsLong();
    List<AddressedCommand> commands = new ArrayList<>();
    for (Round.Ask ask : next.asks()) {
      commands.add(new AddressedCommand(workers.get(ask.worker()), ask.command()));
    }
    return commands;
  }

  /** Asks for a checkpoint at the next barrier, and then for an end to this epoch. */
  void yieldSoon() {
    yields = true;
  }

  /** The same, but only at a barrier where that loses no work, since new workers can wait. */
  void yieldAtRest(int usableWorkers) {
    wantedWorkers = usableWorkers;
  }

  /**
   * The blocks of a level's candidates mix shards, so a new worker reads those of every worker that
   * it takes a shard from. If the new ones are few, each takes from many, and adds little to the
   * speed. They then wait for the level's end, where there are no candidates.
   */
  private boolean resizesNow() {
    int added = wantedWorkers - workers.size();
    boolean isSmallGain = added > 0 && added * WORKERS_PER_JOINER < workers.size();
    return added != 0 && exploration.isAtRest() && !(isSmallGain && counts.candidates() > 0);
  }

  /** Says that the job's time is up. */
  void expire() {
    hasExpired = true;
  }

  @Override
  public boolean hasExpired() {
    return hasExpired;
  }

  @Override
  public boolean isEnding() {
    // An epoch that is only redoing work goes on, or a series of short runs would never advance.
    return yields || resizesNow() || (hasExpired && !exploration.isCatchingUp());
  }

  @Override
  public Round<?> pass(boolean isBetweenLevels, Supplier<Round<?>> goOn) {
    beginSearching();
    if (!mode.takesCheckpoints()) {
      return isEnding() ? leave(new EpochExit.Yielded()) : goOn.get();
    }
    return isEnding()
        ? committer.saveNow(() -> leave(new EpochExit.Yielded()))
        : committer.pass(isBetweenLevels, goOn);
  }

  @Override
  public boolean isIdle() {
    return !isLoading
        && !isEnding()
        && wantedWorkers == workers.size()
        && (!mode.takesCheckpoints() || committer.isIdle());
  }

  @Override
  public Round<?> saveWork(Supplier<Round<?>> goOn) {
    return mode.takesCheckpoints() ? committer.saveWork(goOn) : goOn.get();
  }

  @Override
  public Round<?> restored(boolean isWhole, Supplier<Round<?>> goOn) {
    if (!isWhole) {
      return leave(new EpochExit.Broken(FaultKind.DAMAGE, "the checkpoint's counts do not add up"));
    }
    if (shared.start() != null && keepsShares()) {
      context.journal().moved(counts.moved(shared.start()));
    }
    beginSearching();
    return goOn.get();
  }

  private void beginSearching() {
    if (isLoading) {
      isLoading = false;
      context.journal().recovered();
      Checkpoint latest = context.journal().latest();
      // The first checkpoint of a second search is small, and keeps the result of the first search.
      boolean isResultAtRisk = latest != null && mode.needsCheckpoint(latest);
      committer.start(isResultAtRisk ? 0 : followsFault ? AFTER_FAULT_NANOS : Long.MAX_VALUE);
    }
  }

  @Override
  public Round<?> conclude(Verdict verdict, List<Violation> violations) {
    Problem problem = violations.isEmpty() ? null : violations.get(0).trace().problem();
    boolean canGoDeeper =
        mode instanceof SearchMode.Declared
            && (verdict.equals(Verdict.BOUNDED) || verdict.equals(Verdict.of(Outcome.REACH)))
            && counts.depth() == context.journal().job().maxDepth()
            && context.policy().use() != RunPolicy.Use.SCRATCH;
    boolean isFinal = !canGoDeeper && !verdict.equals(Verdict.of(Outcome.UNSUPPORTED));
    var decided = new EpochExit.Decided(verdict, problem, violations, isFinal);
    // A reduction can hide a broken rule from a search that has kept going past another.
    boolean mayChange = SecondSearch.mayChange(verdict) || exploration.isExhaustive();
    Supplier<Round<?>> end = () -> mayChange ? proveReductions(decided) : leave(decided);
    return canGoDeeper ? committer.saveNow(end) : end.get();
  }

  /** Ends with the verdict, unless that rests on a reduction which cannot be proved. */
  private Round<?> proveReductions(EpochExit.Decided decided) {
    if (!(mode instanceof SearchMode.Declared)
        || description == null
        || description.reductions().isEmpty()
        // Without its reductions, such a spec would mean something else.
        || isSerial()) {
      return leave(decided);
    }
    return Round.one(
        new Command.ProveReductions(number),
        Report.Proved.class,
        reports -> {
          List<String> obstacles = reports.get(0).obstacles();
          return leave(obstacles.isEmpty() ? decided : new EpochExit.Unproved(decided, obstacles));
        });
  }

  private Round<?> leave(EpochExit how) {
    exit = how;
    return Round.idle();
  }

  /** How it has ended; null while it goes on. */
  @Nullable EpochExit exit() {
    return exit;
  }

  long number() {
    return number;
  }

  List<String> workers() {
    return workers;
  }

  /** Whether some of its workers come from the epoch before, with what they held there. */
  boolean keepsShares() {
    return inherited.hasAnyOf(workers);
  }

  /** What its workers hold of the job's latest checkpoint. */
  Placement held() {
    if (!committer.committedShares().isEmpty()) {
      return placement.with(committer.committedShares());
    }
    // A worker gives up nothing until it is told its share, after all have loaded the model.
    return description == null ? inherited : placement;
  }

  Exploration exploration() {
    return exploration;
  }

  SearchCounts counts() {
    return counts;
  }

  /** Whether the model has turned out to need a serial search. */
  boolean isSerial() {
    return description != null && description.serialOrder() != null;
  }

  /** What is being checked; null until the workers have loaded the model. */
  Model.@Nullable Description description() {
    return description;
  }

  CheckpointCommitter committer() {
    return committer;
  }

  /** Whether it has done nothing yet that a checkpoint could keep. */
  boolean isLoading() {
    return isLoading;
  }

  boolean isSaving() {
    return CheckpointCommitter.isCheckpointRound(round);
  }

  /** When the last barrier was. */
  long roundNanos() {
    return roundNanos;
  }

  /** Whether a finding is being made into a verdict. */
  boolean isTracing() {
    return round.asksFor(Command.Diagnose.class)
        || round.asksFor(Command.FindParents.class)
        || round.asksFor(Command.Retrace.class)
        || round.asksFor(Command.Replay.class)
        || round.asksFor(Command.ReplayLasso.class);
  }

  /** Whether the open round runs the spec, and so may never end. */
  boolean runsSpec() {
    return !(round.asks().isEmpty()
        || isSaving()
        || round.asksFor(Command.Deduplicate.class)
        || round.asksFor(Command.PromoteRetained.class)
        || round.asksFor(Command.Rebalance.class)
        || round.asksFor(Command.Drain.class)
        || round.asksFor(Command.MeasureGraph.class)
        || round.asksFor(Command.Superstep.class)
        || round.asksFor(Command.Restore.class));
  }
}
