package fathom.coordinator.search;

import fathom.coordinator.liveness.CycleSearch;
import fathom.coordinator.round.Barrier;
import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.round.SearchCounts;
import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.protocol.Job;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.checkpoint.Checkpoint;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first search on workers that do not fail. Each method below opens a {@link Round}.
 *
 * <pre>
 * round           when                                         next
 * start           there is no checkpoint                       assumptions, seed, deduplicate
 *                 there is one                                 restore, expand
 * deduplicate     the senders retained the candidates          promote them, and on as below
 *                 the level has states                         a cycle check if due, expand
 *                 an initial state has a finding               trace
 *                 it is empty                                  cycle check, postconditions; or trace
 *                 a second search is over its budget           cycle check, the verdict
 * advance         for both, if one worker has a narrow level   as after deduplicate, or expand
 * rebalance       before an expand, if a worker would idle     expand
 * expand          an invariant failed                          diagnose the level before
 *                 states are left                              drain, expand
 *                 the level is done, with no finding           deduplicate
 *                 ... with a finding at this depth             trace
 *                 ... with a finding one step deeper           diagnose this level
 * diagnose        no other finding can win the tie             trace
 *                 an error, which a deadlock would beat        go on to the end of that depth
 *                 the search keeps going past the findings     trace them, drop their rules, go on
 * cycle check     there is a fair cycle                        the verdict
 * trace, postconditions                                        the verdict
 * </pre>
 */
public final class BreadthFirstSearch implements Exploration {
  /**
   * Only from this depth on do round trips cost enough to join two. That has a price: a level that
   * is stopped in the middle of a joined round is not counted.
   */
  private static final int DEEP = 64;

  /** A job's only worker then goes through levels of so many states in one round. */
  private static final int LONG_RUN = 4096;

  /** Deeper still, a round may add as many states as there are levels, up to so many. */
  private static final int LONGEST_RUN = 1 << 16;

  private final EpochContext context;
  private final Job job;
  private final ShardMap shards;
  private final long epoch;

  private final RunPolicy.CycleChecks cycleChecks;
  private final Barrier barrier;
  private final @Nullable Checkpoint start;
  private final @Nullable SecondSearch second;
  private final SearchCounts counts;
  private final LevelScheduler scheduler;
  private final BrokenRules broken;
  private final ShortestViolations found;

  /** The findings of the current level, which count only once all of it has been expanded. */
  private final ShortestViolations unfinished;

  private Model.@Nullable Description description;

  /** What each liveness pattern shows; none for a safety check. */
  private List<Finding> patterns = List.of();

  private List<Finding> decisive = List.of();
  private boolean isExhaustive;

  private @Nullable CycleSearch cycleSearch;
  private @Nullable CycleCheckProgress lastCycleCheck;
  private boolean hasNoFairBehaviour;
  private List<String> approximations = List.of();

  /**
   * Prepares a search. {@code second} is null unless this is the search without unproved
   * reductions.
   */
  public BreadthFirstSearch(EpochContext context, @Nullable SecondSearch second) {
    this.context = context;
    this.second = second;
    job = context.job();
    shards = context.shards();
    epoch = context.epoch();
    start = context.start();
    barrier = context.barrier();
    counts = context.counts();
    cycleChecks = context.policy().cycleChecks();
    lastCycleCheck = start == null ? null : start.look();
    scheduler = new LevelScheduler(context);
    broken = new BrokenRules(context);
    found = new ShortestViolations(broken::endsSearch);
    unfinished = new ShortestViolations(broken::endsSearch);
  }

  @Override
  public List<String> approximations() {
    return approximations;
  }

  @Override
  public List<Finding> decisiveFindings() {
    return decisive;
  }

  @Override
  public List<Violation> violations() {
    return broken.violations();
  }

  @Override
  public boolean isExhaustive() {
    return isExhaustive;
  }

  @Override
  public ProgressSnapshot.@Nullable Cycles cycles() {
    return cycleSearch == null ? null : cycleSearch.progress();
  }

  @Override
  public boolean isAtRest() {
    return cycleSearch == null || cycleSearch.isAtRest();
  }

  @Override
  public boolean isCatchingUp() {
    // The last level is saved whole, so a checkpoint within it keeps none of its checks.
    boolean repeatsLastLevel = start != null && start.counts().depth() == job.maxDepth();
    return cycleSearch == null ? repeatsLastLevel : cycleSearch.isCatchingUp();
  }

  @Override
  public Checkpoint checkpoint(Sections sections) {
    return new Checkpoint(
        counts.forCheckpoint(job.maxDepth()),
        found.ranked(),
        unfinished.ranked(),
        sections,
        cycleSearch == null ? lastCycleCheck : cycleSearch.saved(),
        second == null ? null : second.declared(),
        broken.violations());
  }

  @Override
  public Round<?> start(Report.Loaded loaded, @Nullable CheckpointLocation site) {
    description = loaded.description();
    patterns = loaded.patterns();
    broken.resolve(description);
    scheduler.bindToOwners(!patterns.isEmpty());
    return start != null && site != null
        ? restore(start, site)
        : Round.one(new Command.CheckAssumptions(epoch), Report.Done.class, done -> seed());
  }

  private Round<?> restore(Checkpoint checkpoint, CheckpointLocation site) {
    checkpoint.endings().forEach(found::add);
    checkpoint.unfinished().forEach(unfinished::add);
    return new Restoration(context, scheduler, !patterns.isEmpty())
        .start(checkpoint, site, () -> broken.drop(found.ranked(), this::resume));
  }

  private Round<?> resume() {
    if (counts.frontier() == 0) {
      // The checkpoint is of the last cycle check, and no candidate is left.
      return deduplicate();
    }
    return counts.frontier() == counts.level(0) ? beginLevel() : expand();
  }

  private Round<?> seed() {
    Supplier<Round<?>> goOn =
        () -> found.isEmpty() || found.endsSearch() ? deduplicate() : leave(this::deduplicate);
    return new Seeding(context, found, goOn, this::trace).start();
  }

  private Round<?> deduplicate() {
    int depth = counts.depth() + 1;
    // A narrow level costs a few messages, however many workers there are. But a restored one can
    // have left blocks with a worker that owns none of their states.
    boolean isRestored = start != null && start.counts().depth() == counts.depth();
    boolean retains = scheduler.retains();
    boolean asksAll = retains || isRestored || counts.candidates() == 0;
    List<Round.Ask> asks = new ArrayList<>();
    for (int worker = 0; worker < shards.workers(); worker++) {
      if (asksAll || counts.sentTo(worker) > 0) {
        var command = new Command.Deduplicate(epoch, depth, counts.sentTo(worker), retains);
        asks.add(new Round.Ask(worker, command));
      }
    }
    if (!asksAll && asks.size() == 1 && canAdvance(depth)) {
      return advance(asks.get(0), depth);
    }
    return new Round<>(
        asks,
        Report.Deduplicated.class,
        reports -> {
          counts.deduplicated(asks, reports);
          return retains
              ? scheduler.promote(depth, reports, () -> afterDeduplicating(depth))
              : afterDeduplicating(depth);
        });
  }

  /** Whether nothing but expanding can follow, however many of the candidates are new. */
  private boolean canAdvance(int depth) {
    long distinct = counts.distinct();
    return depth >= DEEP
        && scheduler.isNextLevelNarrow()
        && barrier.isIdle()
        && !exceedsBudget(distinct + counts.candidates())
        && !cycleChecks.isDue(distinct - counts.level(0), distinct);
  }

  /** How many states the worker may add before the coordinator has anything to decide. */
  private long undisturbedStates() {
    if (shards.workers() > 1 || !found.isEmpty()) {
      return 0;
    }
    int most = Math.max(LONG_RUN, Math.min(LONGEST_RUN, counts.depth()));
    return needsNoDecision(most) ? most : needsNoDecision(LONG_RUN) ? LONG_RUN : 0;
  }

  private boolean needsNoDecision(int moreStates) {
    long after = counts.distinct() + moreStates;
    return !exceedsBudget(after) && !cycleChecks.isDue(counts.distinct() - counts.level(0), after);
  }

  /** Deduplicates a level and begins to expand it, in one round trip to its only owner. */
  private Round<?> advance(Round.Ask ask, int depth) {
    var expand = new Command.Expand(epoch, depth, context.sliceMillis(), found.isEmpty(), false, 0);
    var command =
        new Command.Advance(
            epoch, (Command.Deduplicate) ask.command(), expand, undisturbedStates());
    return new Round<>(
        List.of(new Round.Ask(ask.worker(), command)),
        Report.Advanced.class,
        reports -> {
          counts.passed(ask.worker(), reports.get(0).passed());
          int reached = counts.depth() + 1;
          counts.deduplicated(List.of(ask), List.of(reports.get(0).deduplicated()));
          Report.Expanded expanded = reports.get(0).expanded();
          if (expanded == null) {
            return afterDeduplicating(reached);
          }
          counts.expanded(ask.worker(), expanded);
          return afterSlice(List.of(expanded));
        });
  }

  private Round<?> afterDeduplicating(int depth) {
    if (counts.frontier() == 0) {
      return found.isEmpty() ? checkCycles(true, this::afterWholeSpace) : trace();
    }
    scheduler.begin();
    return depth == 1 && !found.isEmpty() ? trace() : barrier.pass(true, this::beginLevel);
  }

  @Override
  public boolean isOverBudget() {
    return exceedsBudget(counts.distinct());
  }

  private boolean exceedsBudget(long states) {
    return second != null && states > second.declared().budget();
  }

  private Round<?> beginLevel() {
    if (isOverBudget() && found.isEmpty()) {
      return checkCycles(false, this::afterBound);
    }
    long expanded = counts.distinct() - counts.level(0);
    boolean isDue = cycleChecks.isDue(expanded - counts.level(1), expanded);
    return isDue && found.isEmpty() && counts.depth() < job.maxDepth()
        ? checkCycles(false, this::expand)
        : expand();
  }

  /**
   * Checks for cycles among all the states, or all but the deepest, and goes on if none is fair.
   */
  private Round<?> checkCycles(boolean isWhole, Supplier<Round<?>> then) {
    long states = counts.distinct() - (isWhole ? 0 : counts.level(0));
    if (patterns.isEmpty() || states == 0) {
      hasNoFairBehaviour =
          isWhole
              && !patterns.isEmpty()
              && description != null
              && !description.constraints().isEmpty();
      return then.get();
    }
    cycleSearch =
        new CycleSearch(
            context,
            patterns,
            states,
            isWhole,
            lastCycleCheck,
            new CycleSearch.Lassos(broken::has, this::takeLasso),
            () -> {
              hasNoFairBehaviour = Objects.requireNonNull(cycleSearch).foundNoFairBehaviour();
              lastCycleCheck =
                  new CycleCheckProgress(states, CycleSearch.violationCount(patterns), 0, 0);
              cycleSearch = null;
              return then.get();
            });
    return cycleSearch.begin();
  }

  private Round<?> takeLasso(Violation lasso, Supplier<Round<?>> goOn) {
    broken.add(List.of(lasso));
    return broken.endsSearch(lasso.finding()) ? concludeWithViolations() : goOn.get();
  }

  private Round<?> expand() {
    return scheduler.slice(found.isEmpty(), this::afterSlice);
  }

  private Round<?> afterSlice(List<Report.Expanded> reports) {
    boolean invariantFailed = false;
    for (Report.Expanded report : reports) {
      unfinished.add(report.witnesses(), counts.depth());
      invariantFailed |= report.invariantFailed();
    }
    // Violations that are known by now came with a diagnosis of the level before.
    return invariantFailed && found.isEmpty() ? explainFailure() : goOn();
  }

  private Round<?> explainFailure() {
    int depth = counts.depth();
    return diagnose(
        depth - 1,
        () -> {
          if (found.isEmpty()) {
            throw new IllegalStateException(
                "an invariant fails at depth " + depth + ", but on no step to that depth");
          }
          if (!found.endsSearch()) {
            return broken.trace(found.ranked(), this::goOn);
          } else if (!found.areDecisive()) {
            return goOn();
          }
          counts.forgetHaltedLevel();
          return trace();
        });
  }

  private Round<?> goOn() {
    if (counts.frontier() > 0) {
      return drain();
    }
    int depth = counts.depth();
    found.takeFrom(unfinished);
    if (found.isEmpty()) {
      return nextLevel();
    }
    if (found.length() <= depth) {
      return found.endsSearch() ? trace() : leave(this::nextLevel);
    }
    // The invariants of the next depth tie with these findings.
    return diagnose(
        depth,
        () ->
            found.areDecisive()
                ? trace()
                : found.endsSearch() ? deduplicate() : leave(this::nextLevel));
  }

  private Round<?> nextLevel() {
    return counts.depth() == job.maxDepth() ? checkCycles(false, this::afterBound) : deduplicate();
  }

  /** Leaves the findings behind, at the end of a level, with a trace for each. */
  private Round<?> leave(Supplier<Round<?>> then) {
    List<ViolationSite> sites = found.ranked();
    found.clear();
    return broken.trace(sites, () -> broken.drop(List.of(), then));
  }

  private Round<?> drain() {
    return Round.all(
        shards.workers(),
        worker -> new Command.Drain(epoch, counts.sentTo(worker)),
        Report.Drained.class,
        reports -> {
          for (int worker = 0; worker < reports.size(); worker++) {
            counts.received(worker, reports.get(worker).received());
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
          reports.forEach(report -> found.add(report.witnesses(), depth));
          return then.get();
        });
  }

  private Round<?> trace() {
    decisive = broken.untraced(found.ranked()).stream().map(ViolationSite::finding).toList();
    return broken.trace(found.ranked(), this::concludeWithViolations);
  }

  private Round<?> concludeWithViolations() {
    List<Violation> violations = broken.violations();
    return barrier.conclude(Verdict.of(violations.get(0).finding().outcome()), violations);
  }

  private Round<?> afterBound() {
    return broken.violations().isEmpty()
        ? concludeWithoutViolation(Verdict.BOUNDED)
        : concludeWithViolations();
  }

  private Round<?> afterWholeSpace() {
    if (!broken.violations().isEmpty()) {
      isExhaustive = true;
      approximate();
      return concludeWithViolations();
    }
    if (second != null && second.followsPass()) {
      // Postconditions refer to the declared search's counts, and have held there.
      return concludeWithoutViolation(Verdict.OK);
    }
    return Round.one(
        new Command.CheckPostconditions(
            epoch, counts.distinct(), counts.generated(), counts.depth()),
        Report.Done.class,
        done -> concludeWithoutViolation(Verdict.OK));
  }

  /** No rule is broken, so the goals decide. */
  private Round<?> concludeWithoutViolation(Verdict verdict) {
    Coverage coverage = counts.coverage();
    boolean isMissing = description != null && !coverage.missing(description.goals()).isEmpty();
    List<ViolationSite> goals =
        coverage.sightings().stream()
            .map(goal -> new ViolationSite(goal.finding(), goal.state(), goal.depth()))
            .toList();
    approximate();
    Verdict last = isMissing ? Verdict.of(Outcome.REACH) : verdict;
    return new TraceReconstruction(shards, epoch, goals, traces -> barrier.conclude(last, traces))
        .start();
  }

  private void approximate() {
    if (description != null) {
      approximations = Approximations.of(description, counts.coverage(), hasNoFairBehaviour);
    }
  }
}
