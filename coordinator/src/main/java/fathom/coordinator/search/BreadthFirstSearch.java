package fathom.coordinator.search;

import fathom.coordinator.liveness.CycleSearch;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.round.SearchCounts;
import fathom.coordinator.simulation.SimulationDriver;
import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.protocol.Job;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.CycleCheckProgress;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.checkpoint.ViolationSite;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first search on workers that do not fail. Each method below opens a {@link Round}.
 *
 * <pre>
 * round           when                                           next
 * load            there is no checkpoint                         assumptions, seed, settle
 *                 there is one                                   restore, expand
 * settle          the candidates were kept                       adopt, and on as below
 *                 the level has states                           now and then a look, expand
 *                 an initial state has a finding                 trace
 *                 it is empty                                    look, postconditions; or trace
 *                 a second search is over its budget             look, the verdict
 * lend            before an expand, if a worker runs dry         expand
 * expand          an invariant failed                            diagnose the level before
 *                 states are left                                drain, expand
 *                 the level is done, with no finding             settle
 *                 ... with a finding at this depth               trace
 *                 ... with a finding one step deeper             diagnose this level
 * diagnose        no other finding can win the tie               trace
 *                 an error, which a deadlock would beat          go on to the end of that depth
 * look            there is a fair cycle                          the verdict
 * trace, postconditions                                          the verdict
 * </pre>
 */
public final class BreadthFirstSearch {
  private final Job job;
  private final ShardMap shards;
  private final long epoch;
  private final long sliceMillis;
  private final RunPolicy.CycleChecks looks;
  private final Barrier barrier;
  private final @Nullable Checkpoint start;
  private final @Nullable SecondSearch second;
  private final SearchCounts tally;
  private final LevelScheduler slicer;
  private final ShortestViolations endings;

  /** The findings of the level in hand, which count only once all of it has been expanded. */
  private final ShortestViolations unfinished;

  private Model.@Nullable Description description;

  /** What each liveness pattern shows; none for a safety check. */
  private List<Finding> patterns = List.of();

  /** The findings that decide the verdict, from the moment when only their traces are lacking. */
  private List<Finding> decisive = List.of();

  private @Nullable CycleSearch looking;
  private @Nullable CycleCheckProgress looked;
  private boolean hasNoFairBehaviour;
  private List<String> approximations = List.of();

  /** The moments at which a search lets its owner decide what comes next. */
  public interface Barrier {
    /** Nothing is in flight, so a checkpoint can be {@link #cut} before the search goes on. */
    Round<?> pass(boolean isBetweenLevels, Supplier<Round<?>> goOn);

    /** A long stretch of work ends here, and should not be lost to a fault in what follows. */
    Round<?> secure(Supplier<Round<?>> goOn);

    /** The workers hold what the checkpoint says; if not {@code isWhole}, their counts differ. */
    Round<?> restored(boolean isWhole, Supplier<Round<?>> goOn);

    /** Whether the job's time is up, which ends a simulation as well as its count does. */
    boolean hasExpired();

    /** Whether the next barrier would end the epoch. */
    boolean isEnding();

    Round<?> conclude(Verdict verdict, List<Violation> violations);
  }

  public BreadthFirstSearch(
      Job job,
      ShardMap shards,
      long epoch,
      RunPolicy policy,
      @Nullable Checkpoint start,
      @Nullable SecondSearch second,
      Barrier barrier) {
    this.job = job;
    this.shards = shards;
    this.epoch = epoch;
    sliceMillis = policy.slice().toMillis();
    looks = policy.looks();
    looked = start == null ? null : start.look();
    this.start = start;
    this.second = second;
    this.barrier = barrier;
    tally =
        new SearchCounts(shards.workers(), start == null ? CheckpointCounts.NONE : start.counts());
    slicer = new LevelScheduler(epoch, shards.workers(), policy, tally);
    endings = new ShortestViolations(start == null ? List.of() : start.endings());
    unfinished = new ShortestViolations(start == null ? List.of() : start.unfinished());
  }

  public SearchCounts tally() {
    return tally;
  }

  public Model.@Nullable Description description() {
    return description;
  }

  /** Why its pass may have missed a violation; empty unless it has passed. */
  public List<String> approximations() {
    return approximations;
  }

  public List<Finding> decisiveFindings() {
    return decisive;
  }

  public ProgressSnapshot.@Nullable Cycles cycles() {
    return looking == null ? null : looking.progress();
  }

  /** Whether a checkpoint now would keep the work in hand. */
  public boolean isAtRest() {
    return looking == null || looking.isAtRest();
  }

  /** Whether it is doing again what it did before its checkpoint, or is about to end. */
  public boolean isCatchingUp() {
    // The last level is saved whole, so a checkpoint within it keeps none of its checks.
    boolean repeatsLastLevel = start != null && start.counts().depth() == job.maxDepth();
    return looking == null ? repeatsLastLevel : looking.isCatchingUp();
  }

  /** The checkpoint that the workers' sections make, at a barrier. */
  public Checkpoint cut(Sections sections) {
    return new Checkpoint(
        tally.counts(job.maxDepth()),
        endings.ranked(),
        unfinished.ranked(),
        sections,
        looking == null ? looked : looking.standing(),
        second == null ? null : second.declared());
  }

  /** Opens the first round. The site is needed only to start from a checkpoint. */
  public Round<?> load(@Nullable CheckpointLocation site) {
    return all(
        worker -> new Command.Load(epoch, job, shards, worker, second != null),
        Report.Loaded.class,
        reports -> {
          description = reports.get(0).description();
          if (job.sampling() != null) {
            List<String> goals = description.goals();
            return new SimulationDriver(job.sampling(), epoch, sliceMillis, goals, tally, barrier)
                .start();
          }
          patterns = reports.get(0).patterns();
          slicer.bindToOwners(!patterns.isEmpty());
          return start != null && site != null
              ? restore(start, site)
              : Round.one(new Command.CheckAssumptions(epoch), Report.Done.class, done -> seed());
        });
  }

  private Round<?> restore(Checkpoint checkpoint, CheckpointLocation site) {
    return all(
        worker ->
            new Command.Restore(
                epoch,
                site,
                tally.depth(),
                checkpoint.sections().shareOf(worker, shards.workers(), shards.owners())),
        Report.Restored.class,
        reports -> {
          boolean isWhole = tally.restored(reports, checkpoint.counts());
          slicer.resume(reports);
          return patterns.isEmpty() ? barrier.restored(isWhole, this::resume) : countEdges(isWhole);
        });
  }

  private Round<?> countEdges(boolean isWhole) {
    return all(
        worker -> new Command.MeasureGraph(epoch),
        Report.GraphMeasured.class,
        reports -> {
          long states = reports.stream().mapToLong(Report.GraphMeasured::states).sum();
          boolean hasAll = states == tally.distinct() - tally.frontier();
          return barrier.restored(isWhole && hasAll, this::resume);
        });
  }

  private Round<?> resume() {
    if (tally.frontier() == 0) {
      // The checkpoint is of the last look for cycles, and no candidate is left.
      return settle();
    }
    return tally.frontier() == tally.level(0) ? beginLevel() : expand();
  }

  private Round<?> seed() {
    return Round.one(
        new Command.Seed(epoch),
        Report.Expanded.class,
        reports -> {
          tally.expanded(0, reports.get(0));
          endings.add(reports.get(0).witnesses(), 0);
          return settle();
        });
  }

  private Round<?> settle() {
    int depth = tally.depth() + 1;
    // A narrow level costs a few messages, however many workers there are. But a restored one can
    // have left blocks with a worker that owns none of their states.
    boolean isRestored = start != null && start.counts().depth() == tally.depth();
    boolean keeps = slicer.keeps();
    boolean asksAll = keeps || isRestored || tally.candidates() == 0;
    List<Round.Ask> asks = new ArrayList<>();
    for (int worker = 0; worker < shards.workers(); worker++) {
      if (asksAll || tally.sentTo(worker) > 0) {
        var command = new Command.Deduplicate(epoch, depth, tally.sentTo(worker), keeps);
        asks.add(new Round.Ask(worker, command));
      }
    }
    return new Round<>(
        asks,
        Report.Deduplicated.class,
        reports -> {
          tally.settled(asks, reports);
          return keeps
              ? slicer.adopt(depth, reports, () -> afterSettling(depth))
              : afterSettling(depth);
        });
  }

  private Round<?> afterSettling(int depth) {
    if (tally.frontier() == 0) {
      return endings.isEmpty() ? look(true, this::postconditions) : trace();
    }
    slicer.begin();
    return depth == 1 && !endings.isEmpty() ? trace() : barrier.pass(true, this::beginLevel);
  }

  /** Whether it is a second search that has found more states than it may expand. */
  public boolean isOverBudget() {
    return second != null && tally.distinct() > second.declared().budget();
  }

  private Round<?> beginLevel() {
    if (isOverBudget() && endings.isEmpty()) {
      return look(false, () -> pass(Verdict.BOUNDED));
    }
    long expanded = tally.distinct() - tally.level(0);
    boolean isDue = looks.isDue(expanded - tally.level(1), expanded);
    return isDue && endings.isEmpty() && tally.depth() < job.maxDepth()
        ? look(false, this::expand)
        : expand();
  }

  /** Looks for cycles among all the states, or all but the deepest, and goes on if none is fair. */
  private Round<?> look(boolean isWhole, Supplier<Round<?>> then) {
    long states = tally.distinct() - (isWhole ? 0 : tally.level(0));
    if (patterns.isEmpty() || states == 0) {
      hasNoFairBehaviour =
          isWhole
              && !patterns.isEmpty()
              && description != null
              && !description.constraints().isEmpty();
      return then.get();
    }
    var setting =
        new CycleSearch.Setting(
            epoch, shards.workers(), sliceMillis, patterns, looks.gathers(), barrier);
    looking =
        new CycleSearch(
            setting,
            states,
            tally.depth(),
            isWhole,
            looked,
            () -> {
              hasNoFairBehaviour = Objects.requireNonNull(looking).foundNoFairBehaviour();
              looked = new CycleCheckProgress(states, setting.violations(), 0, 0);
              looking = null;
              return then.get();
            });
    return looking.begin();
  }

  private Round<?> expand() {
    return slicer.slice(endings.isEmpty(), this::afterSlice);
  }

  private Round<?> afterSlice(List<Report.Expanded> reports) {
    boolean invariantFailed = false;
    for (Report.Expanded report : reports) {
      unfinished.add(report.witnesses(), tally.depth());
      invariantFailed |= report.invariantFailed();
    }
    // Endings that are known by now came with a diagnosis of the level before.
    return invariantFailed && endings.isEmpty() ? explainFailure() : goOn();
  }

  private Round<?> explainFailure() {
    int depth = tally.depth();
    return diagnose(
        depth - 1,
        () -> {
          if (endings.isEmpty()) {
            throw new IllegalStateException(
                "an invariant fails at depth " + depth + ", but on no step to that depth");
          }
          if (!endings.areDecisive()) {
            return goOn();
          }
          tally.forgetHaltedLevel();
          return trace();
        });
  }

  private Round<?> goOn() {
    if (tally.frontier() > 0) {
      return drain();
    }
    int depth = tally.depth();
    endings.takeFrom(unfinished);
    if (endings.isEmpty()) {
      return depth == job.maxDepth() ? look(false, () -> pass(Verdict.BOUNDED)) : settle();
    }
    if (endings.length() <= depth) {
      return trace();
    }
    // The invariants of the next depth tie with these findings.
    return diagnose(depth, () -> endings.areDecisive() ? trace() : settle());
  }

  private Round<?> drain() {
    return all(
        worker -> new Command.Drain(epoch, tally.sentTo(worker)),
        Report.Drained.class,
        reports -> {
          for (int worker = 0; worker < reports.size(); worker++) {
            tally.received(worker, reports.get(worker).received());
          }
          return barrier.pass(false, this::expand);
        });
  }

  private Round<?> diagnose(int depth, Supplier<Round<?>> then) {
    // Depth 0 stands for the initial predicate, which one worker runs.
    return Round.all(
        depth == 0 ? 1 : shards.workers(),
        worker -> new Command.Diagnose(epoch, depth),
        Report.Diagnosed.class,
        reports -> {
          reports.forEach(report -> endings.add(report.witnesses(), depth));
          return then.get();
        });
  }

  private Round<?> trace() {
    decisive = endings.ranked().stream().map(ViolationSite::finding).toList();
    return new TraceReconstruction(
            shards,
            epoch,
            endings.ranked(),
            violations ->
                barrier.conclude(Verdict.of(violations.get(0).finding().outcome()), violations))
        .start();
  }

  private Round<?> postconditions() {
    if (second != null && second.followsPass()) {
      // They speak of the declared search's counts, and have held there.
      return pass(Verdict.OK);
    }
    return Round.one(
        new Command.CheckPostconditions(epoch, tally.distinct(), tally.generated(), tally.depth()),
        Report.Done.class,
        done -> pass(Verdict.OK));
  }

  /** No rule is broken, so the goals decide. */
  private Round<?> pass(Verdict verdict) {
    Coverage coverage = tally.coverage();
    boolean isMissing = description != null && !coverage.missing(description.goals()).isEmpty();
    List<ViolationSite> sighted =
        coverage.sightings().stream()
            .map(goal -> new ViolationSite(goal.finding(), goal.state(), goal.depth()))
            .toList();
    if (description != null) {
      approximations = Approximations.of(description, coverage, hasNoFairBehaviour);
    }
    Verdict last = isMissing ? Verdict.of(Outcome.REACH) : verdict;
    return new TraceReconstruction(shards, epoch, sighted, ways -> barrier.conclude(last, ways))
        .start();
  }

  private <R extends Report> Round<R> all(
      IntFunction<Command> command, Class<R> answer, Function<List<R>, Round<?>> then) {
    return Round.all(shards.workers(), command, answer, then);
  }
}
