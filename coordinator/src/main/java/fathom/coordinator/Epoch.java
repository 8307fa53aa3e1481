package fathom.coordinator;

import fathom.coordinator.recovery.CheckpointCommitter;
import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.search.BreadthFirstSearch;
import fathom.coordinator.search.SecondSearch;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A search on one set of workers, from the latest checkpoint to an {@link EpochExit}. */
final class Epoch implements BreadthFirstSearch.Barrier {
  /** After a fault a checkpoint comes this soon, so that frequent faults cannot starve a job. */
  private static final long WARY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final JobContext context;
  private final long number;
  private final List<String> workers = new ArrayList<>();
  private final Map<String, Integer> indexes = new HashMap<>();
  private final boolean followsFault;
  private final @Nullable SecondSearch second;
  private final BreadthFirstSearch search;
  private final CheckpointCommitter saver;
  private Round<?> round = Round.idle();
  private long roundNanos;
  private boolean isLoading = true;
  private boolean yields;
  private boolean hasExpired;
  private boolean hasRecruits;
  private @Nullable EpochExit exit;

  Epoch(
      JobContext context,
      long number,
      List<JobEvent.Joined> members,
      boolean followsFault,
      @Nullable SecondSearch second) {
    this.context = context;
    this.number = number;
    this.followsFault = followsFault;
    this.second = second;
    List<String> addresses = new ArrayList<>();
    for (JobEvent.Joined member : members) {
      indexes.put(member.worker(), workers.size());
      workers.add(member.worker());
      addresses.add(member.address());
    }
    Job job = context.journal().job();
    Checkpoint latest = context.journal().latest();
    // A second search begins afresh, until it has a checkpoint of its own.
    Checkpoint start =
        second == null || (latest != null && latest.declared() != null) ? latest : null;
    search =
        new BreadthFirstSearch(
            job,
            ShardMap.even(job.shards(), addresses),
            number,
            context.policy(),
            start,
            second,
            this);
    saver = new CheckpointCommitter(context, number, workers.size(), search);
  }

  /** Returns the first orders. The site is null if the epoch has not been claimed yet. */
  List<AddressedCommand> start(@Nullable CheckpointLocation site) {
    return open(search.load(site));
  }

  /** Takes a report, and returns the orders that follow from it: none until a round is complete. */
  List<AddressedCommand> accept(String worker, Report report) {
    Integer index = indexes.get(worker);
    if (index == null || report.status().epoch() != number) {
      return List.of();
    }
    account(worker, report);
    if (report instanceof Report.Rejected rejected) {
      // A spec that has been searched before is now refused only by another version of Fathom.
      boolean isDoubtful = isLoading && context.journal().holdsCheckpoint();
      boolean isFinal = !isDoubtful && rejected.outcome() != Outcome.UNSUPPORTED;
      var decided =
          new EpochExit.Decided(
              Verdict.of(rejected.outcome()), rejected.problem(), List.of(), isFinal);
      // An untrue view can make a cycle that does not replay.
      boolean isFalseCycle = round.asksFor(Command.ReplayLasso.class);
      return step(() -> isFalseCycle ? proveReductions(decided) : leave(decided));
    } else if (report instanceof Report.Stale stale) {
      leave(new EpochExit.Outranked(stale.workerEpoch()));
    } else if (report instanceof Report.Failed failed
        && !CheckpointCommitter.absorbs(round, failed)) {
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
  void account(String worker, Report report) {
    Integer index = indexes.get(worker);
    if (index != null) {
      search.tally().used(index, report.status().usage());
    }
  }

  /** Tries again to save, if the search is held for that. */
  List<AddressedCommand> tick() {
    return step(() -> Objects.<Round<?>>requireNonNullElse(saver.retry(), round));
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
    List<AddressedCommand> orders = new ArrayList<>();
    for (Round.Ask ask : next.asks()) {
      orders.add(new AddressedCommand(workers.get(ask.worker()), ask.command()));
    }
    return orders;
  }

  /** Asks for a checkpoint at the next barrier, and then for an end to this epoch. */
  void yieldSoon() {
    yields = true;
  }

  /** The same, but at a barrier where that loses no work: more workers can wait. */
  void yieldAtRest() {
    hasRecruits = true;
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
    // A checkpoint that is no gain would let a row of short runs go on for ever.
    return yields || (hasRecruits && search.isAtRest()) || (hasExpired && !search.isCatchingUp());
  }

  @Override
  public Round<?> pass(boolean isBetweenLevels, Supplier<Round<?>> goOn) {
    beginSearching();
    if (!takesCheckpoints()) {
      return isEnding() ? leave(new EpochExit.Yielded()) : goOn.get();
    }
    return isEnding()
        ? saver.saveNow(() -> leave(new EpochExit.Yielded()))
        : saver.pass(isBetweenLevels, goOn);
  }

  @Override
  public Round<?> secure(Supplier<Round<?>> goOn) {
    return takesCheckpoints() ? saver.secure(goOn) : goOn.get();
  }

  private boolean takesCheckpoints() {
    return second == null || second.takesCheckpoints();
  }

  @Override
  public Round<?> restored(boolean isWhole, Supplier<Round<?>> goOn) {
    if (!isWhole) {
      return leave(new EpochExit.Broken(FaultKind.DAMAGE, "the checkpoint's counts do not add up"));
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
      boolean isResultAtRisk = second != null && latest != null && second.needsCheckpoint(latest);
      saver.start(isResultAtRisk ? 0 : followsFault ? WARY_NANOS : Long.MAX_VALUE);
    }
  }

  @Override
  public Round<?> conclude(Verdict verdict, List<Violation> violations) {
    Problem problem = violations.isEmpty() ? null : violations.get(0).trace().problem();
    boolean canGoDeeper =
        second == null
            && (verdict.equals(Verdict.BOUNDED) || verdict.equals(Verdict.of(Outcome.REACH)))
            && search.tally().depth() == context.journal().job().maxDepth()
            && context.policy().use() != RunPolicy.Use.SCRATCH;
    boolean isFinal = !canGoDeeper && !verdict.equals(Verdict.of(Outcome.UNSUPPORTED));
    var decided = new EpochExit.Decided(verdict, problem, violations, isFinal);
    Supplier<Round<?>> end =
        () -> SecondSearch.mayChange(verdict) ? proveReductions(decided) : leave(decided);
    return canGoDeeper ? saver.saveNow(end) : end.get();
  }

  /** Ends with the verdict, unless that rests on a reduction which cannot be proved. */
  private Round<?> proveReductions(EpochExit.Decided decided) {
    Model.Description model = search.description();
    if (second != null
        || model == null
        || model.reductions().isEmpty()
        || context.journal().job().sampling() != null) {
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

  BreadthFirstSearch search() {
    return search;
  }

  CheckpointCommitter saver() {
    return saver;
  }

  /** Whether it has done nothing yet that a checkpoint could keep. */
  boolean isLoading() {
    return isLoading;
  }

  boolean isSaving() {
    return CheckpointCommitter.isAtWork(round);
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
