package fathom.coordinator.liveness;

import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Round;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.Result.Violation;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.checkpoint.CycleCheckProgress;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.TaskResult;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One check for fair cycles among the states that have been expanded. Each name is a {@link
 * CycleTask}.
 *
 * <pre>
 * Distribute, Enumerate, and for each piece Index, Link    the graph
 * for each pattern
 *   Reach, SelectCandidates; or Resume from a checkpoint   the SCC candidates
 *   Decompose, if one worker can hold the graph; else
 *   Count, Trim, PropagateColours, Refine                  until no candidate is left
 * once a node on a fair cycle is found: lasso, replay      the verdict, or the next pattern
 * </pre>
 *
 * <p>To gather the graph in one worker leaves the others idle. So many workers first try to decide
 * a wide graph where it lies. They gather it after all if that takes too many supersteps, or if
 * there is a cycle: its lasso is then the one that a single worker would find.
 *
 * <p>Under constraints, the last patterns ask only for a fair behaviour. A check of the whole space
 * goes on to them, and ends at the first fair cycle, with no violation.
 */
public final class CycleSearch {
  /** Fewer workers gain less from a sharded search than its messages cost. */
  private static final int MANY_WORKERS = 4;

  /** A graph is wide if its mean level is at least a wide level of the search, divided by this. */
  private static final int WIDE_LEVEL_PARTS = 64;

  // A pattern may take so many supersteps, and one more for so many states, before it is gathered.
  private static final int LEAST_SUPERSTEPS = 64;
  private static final int STATES_PER_SUPERSTEP = 8192;

  private final EpochContext context;

  /** The finding that each pattern shows. */
  private final List<Finding> findings;

  private final int depth;
  private final boolean isWhole;
  private final Lassos lassos;
  private final Supplier<Round<?>> onNoCycle;
  private final SuperstepDriver supersteps;

  /** How many of the patterns, from the first, it checks. */
  private final int patterns;

  /** Where the checkpoint left off; null if this check is new. */
  private final @Nullable CycleCheckProgress start;

  private CycleCheckProgress position;
  private Stage stage = Stage.LINKING;
  private boolean gathers;

  /** Whether the graph is gathered, or could be. Checkpoints then keep none of its candidates. */
  private boolean canGather;

  private boolean prefersShards;

  /** The superstep after which the current pattern began. */
  private int patternRound;

  /** Whether the workers hold the candidates of the current pass, so that their count is live. */
  private boolean hasCandidates;

  /** Whether no round has run since a pattern or a pass ended, or since the check began. */
  private boolean isAtRest = true;

  private enum Stage {
    LINKING,
    REACHING,
    NARROWING,
    TRACING
  }

  /**
   * What becomes of the lassos.
   *
   * @param isKnown whether a property is known to be broken, so that its patterns are passed over
   * @param taker takes a lasso, with the round that would go on to the other properties
   */
  public record Lassos(
      Predicate<Finding> isKnown, BiFunction<Violation, Supplier<Round<?>>, Round<?>> taker) {}

  /** How many patterns violate a property. The rest ask only for a fair behaviour. */
  public static int violationCount(List<Finding> patterns) {
    return (int) patterns.stream().filter(found -> found.outcome() != Outcome.REACH).count();
  }

  /**
   * Prepares a check.
   *
   * @param isWhole whether every state has been expanded
   * @param earlier the latest check, which is resumed if it covers as many states
   */
  public CycleSearch(
      EpochContext context,
      List<Finding> findings,
      long states,
      boolean isWhole,
      @Nullable CycleCheckProgress earlier,
      Lassos lassos,
      Supplier<Round<?>> onNoCycle) {
    this.lassos = lassos;
    this.context = context;
    this.findings = findings;
    depth = context.counts().depth();
    this.isWhole = isWhole;
    this.onNoCycle = onNoCycle;
    patterns = isWhole ? findings.size() : violationCount(findings);
    start = earlier != null && earlier.states() == states ? earlier : null;
    position = start != null ? start : new CycleCheckProgress(states, 0, 0, 0);
    long wideStates = context.policy().wideStates() / WIDE_LEVEL_PARTS * context.workers();
    prefersShards = context.workers() >= MANY_WORKERS && states / depth >= wideStates;
    supersteps =
        new SuperstepDriver(context.epoch(), context.workers(), context.sliceMillis(), this::pause);
  }

  private Round<?> pause(Supplier<Round<?>> goOn) {
    boolean isSearching = stage == Stage.REACHING || stage == Stage.NARROWING;
    long mostRounds = LEAST_SUPERSTEPS + position.states() / STATES_PER_SUPERSTEP;
    if (canGather && !gathers && isSearching && supersteps.rounds() - patternRound > mostRounds) {
      return gather();
    }
    Supplier<Round<?>> work =
        () -> {
          isAtRest = false;
          return goOn.get();
        };
    return context.barrier().pass(true, work);
  }

  /** Starts the current pattern again, in one worker. */
  private Round<?> gather() {
    prefersShards = false;
    stage = Stage.LINKING;
    return release(this::measure);
  }

  private void moveTo(int pattern, int pass) {
    isAtRest = pattern != position.cleared() || pass != position.pass();
    position = new CycleCheckProgress(position.states(), pattern, pass, 0);
    hasCandidates = pass > 0;
  }

  /** Whether a checkpoint now would keep all that was done, but for the linking. */
  public boolean isAtRest() {
    return isAtRest;
  }

  /** What a checkpoint keeps. */
  public CycleCheckProgress saved() {
    return hasCandidates
        ? new CycleCheckProgress(
            position.states(), position.cleared(), position.pass(), supersteps.candidates())
        : position;
  }

  /** Whether a checkpoint now would hold no more than the one that this check resumed from. */
  public boolean isCatchingUp() {
    return stage == Stage.TRACING || saved().equals(start);
  }

  public ProgressSnapshot.Cycles progress() {
    int pattern = Math.min(position.cleared(), patterns - 1);
    return new ProgressSnapshot.Cycles(
        stage.name().toLowerCase(Locale.ROOT),
        position.states(),
        findings.get(pattern).name(),
        pattern + 1,
        patterns,
        stage == Stage.LINKING ? position.suspects() : supersteps.candidates(),
        supersteps.steps());
  }

  /** Whether, now that it is over, it has looked for a fair behaviour and found none. */
  public boolean foundNoFairBehaviour() {
    return patterns > violationCount(findings) && position.cleared() == patterns;
  }

  public Round<?> begin() {
    return beginWith(() -> start != null ? measure() : context.barrier().saveWork(this::measure));
  }

  /** Builds the graph, unless no pattern is left for it. */
  private Round<?> beginWith(Supplier<Round<?>> linking) {
    int pattern = firstOpen(position.cleared());
    if (pattern > position.cleared()) {
      moveTo(pattern, 0);
    }
    stage = Stage.LINKING;
    return pattern >= patterns ? onNoCycle.get() : linking.get();
  }

  /** Returns the first pattern from this one on whose property may still hold. */
  private int firstOpen(int from) {
    int pattern = from;
    while (pattern < patterns && lassos.isKnown().test(findings.get(pattern))) {
      pattern++;
    }
    return pattern;
  }

  private Round<?> measure() {
    return Round.all(
        context.workers(),
        worker -> new Command.MeasureGraph(context.epoch()),
        Report.GraphMeasured.class,
        reports -> {
          long neededBytes = reports.stream().mapToLong(Report.GraphMeasured::neededBytes).sum();
          canGather =
              context.policy().cycleChecks().gathers() && neededBytes <= reports.get(0).roomBytes();
          gathers = canGather && !prefersShards;
          int pieces = reports.stream().mapToInt(Report.GraphMeasured::pieces).max().orElseThrow();
          long edges = reports.stream().mapToLong(Report.GraphMeasured::edges).sum();
          return supersteps.run(
              new CycleTask.Distribute(gathers),
              context.workers(),
              distributed -> enumerate(gathers ? 1 : pieces, edges));
        });
  }

  private Round<?> enumerate(int pieces, long edges) {
    return run(
        new CycleTask.Enumerate(),
        results -> {
          require(sum(results), position.states(), "expanded states");
          return index(new CycleTask.Index(0, pieces), edges, 0);
        });
  }

  private Round<?> index(CycleTask.Index piece, long edges, long linked) {
    Function<List<TaskResult>, Round<?>> link = ready -> link(piece, edges, linked);
    return run(
        piece,
        indexed ->
            resumes()
                ? run(new CycleTask.LoadSaved(position.cleared()), link)
                : link.apply(indexed));
  }

  private boolean resumes() {
    return position.pass() > 0 && !canGather;
  }

  private Round<?> link(CycleTask.Index piece, long edges, long before) {
    return run(
        new CycleTask.Link(),
        results -> {
          long linked = before + sum(results);
          if (piece.piece() + 1 < piece.pieces()) {
            return index(new CycleTask.Index(piece.piece() + 1, piece.pieces()), edges, linked);
          }
          if (isWhole) {
            require(linked, edges, "edges");
          }
          return resumes() ? resume() : reach(position.cleared());
        });
  }

  private Round<?> resume() {
    return run(
        new CycleTask.Resume(position.cleared()),
        resumed -> {
          require(supersteps.candidates(), position.suspects(), "saved candidates");
          return pass(position.pass());
        });
  }

  private Round<?> reach(int from) {
    int pattern = firstOpen(from);
    moveTo(pattern, 0);
    patternRound = supersteps.rounds();
    if (pattern == patterns) {
      return release(onNoCycle);
    }
    stage = Stage.REACHING;
    return seek(
        new CycleTask.Reach(pattern),
        () -> run(new CycleTask.SelectCandidates(), selected -> pass(1)));
  }

  private Round<?> release(Supplier<Round<?>> then) {
    return supersteps.run(new CycleTask.Release(), context.workers(), released -> then.get());
  }

  private Round<?> pass(int pass) {
    int next = position.cleared() + 1;
    stage = Stage.NARROWING;
    if (supersteps.candidates() == 0) {
      return reach(next);
    } else if (gathers) {
      return seek(new CycleTask.Decompose(), () -> reach(next));
    } else if (!canGather) {
      moveTo(position.cleared(), pass);
    }
    Supplier<Round<?>> refine = () -> seek(new CycleTask.Refine(), () -> pass(pass + 1));
    Supplier<Round<?>> propagate =
        () -> run(new CycleTask.PropagateColours(pass, depth), done -> refine.get());
    return run(
        new CycleTask.Count(), counted -> run(new CycleTask.Trim(), trimmed -> propagate.get()));
  }

  /** Runs a task that may find a node on a fair cycle, and goes on only if it does not. */
  private Round<?> seek(CycleTask task, Supplier<Round<?>> otherwise) {
    return run(
        task,
        results -> {
          FairCycleNode best = null;
          for (TaskResult result : results) {
            best = result.anchor() == null ? best : result.anchor().orShallower(best);
          }
          if (best == null) {
            return otherwise.get();
          }
          stage = Stage.TRACING;
          if (position.cleared() >= violationCount(findings)) {
            // A checkpoint from here on has no candidates, and leads to this cycle again.
            moveTo(position.cleared(), 0);
            return release(onNoCycle);
          }
          return canGather && !gathers
              ? gather()
              : new LassoSearch(supersteps, searchers(), best, this::replay).start();
        });
  }

  private Round<?> replay(long[] path, int loop) {
    Finding finding = findings.get(position.cleared());
    return Round.one(
        new Command.ReplayLasso(context.epoch(), path, loop, position.cleared()),
        Report.Replayed.class,
        reports -> {
          var violation = new Violation(finding, reports.get(0).trace());
          return lassos.taker().apply(violation, this::goOn);
        });
  }

  /** The search for a lasso leaves its marks in the graph, so the next pattern gets a new one. */
  private Round<?> goOn() {
    moveTo(position.cleared() + 1, 0);
    return release(() -> beginWith(this::measure));
  }

  private Round<?> run(CycleTask task, Function<List<TaskResult>, Round<?>> then) {
    return supersteps.run(task, searchers(), then);
  }

  private int searchers() {
    return gathers ? 1 : context.workers();
  }

  private static long sum(List<TaskResult> results) {
    return results.stream().mapToLong(TaskResult::count).sum();
  }

  /** A graph with something missing could hide a cycle. */
  private static void require(long found, long expected, String what) {
    if (found != expected) {
      throw new IllegalStateException("the graph has " + found + " of " + expected + " " + what);
    }
  }
}
