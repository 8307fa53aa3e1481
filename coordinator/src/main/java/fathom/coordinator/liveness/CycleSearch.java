package fathom.coordinator.liveness;

import fathom.coordinator.round.Round;
import fathom.coordinator.search.BreadthFirstSearch;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.checkpoint.CycleCheckProgress;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.TaskResult;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One look for fair cycles among the states that have been expanded. Each name is a {@link
 * CycleTask}.
 *
 * <pre>
 * Deal, Enumerate, and for each piece Index, Link       the graph
 * for each pattern
 *   Reach, Enlist; or Resume from a checkpoint          the suspects
 *   Decompose, if one worker can hold the graph; else
 *   Count, Trim, Spread, Narrow                         until no suspect is left
 * after any anchor: the lasso, and its replay           the verdict
 * </pre>
 *
 * <p>Under constraints, the last patterns ask only for a fair behaviour. A look at the whole space
 * goes on to them, and ends at the first anchor, with no violation.
 */
public final class CycleSearch {
  private final Setting setting;
  private final int depth;
  private final boolean isWhole;
  private final Supplier<Round<?>> onNoCycle;
  private final SuperstepDriver conductor;

  /** How many of the patterns, from the first, it looks for. */
  private final int patterns;

  /** Where the checkpoint left off; null if this look is new. */
  private final @Nullable CycleCheckProgress start;

  private CycleCheckProgress standing;
  private Stage stage = Stage.LINKING;
  private boolean gathers;

  /** Whether the workers hold the suspects of the standing's pass, so that their count is live. */
  private boolean hasSuspects;

  /** Whether no round has run since a pattern or a pass ended, or since the look began. */
  private boolean isAtRest = true;

  /**
   * What all the looks of an epoch have in common.
   *
   * @param patterns the finding that each pattern shows
   */
  public record Setting(
      long epoch,
      int workers,
      long sliceMillis,
      List<Finding> patterns,
      boolean mayGather,
      BreadthFirstSearch.Barrier barrier) {
    /** How many patterns violate a property. The rest ask only for a fair behaviour. */
    public int violations() {
      return (int) patterns.stream().filter(found -> found.outcome() != Outcome.REACH).count();
    }
  }

  private enum Stage {
    LINKING("linking"),
    REACHING("reaching"),
    NARROWING("narrowing"),
    TRACING("tracing");

    final String word;

    Stage(String word) {
      this.word = word;
    }
  }

  /**
   * Prepares a look.
   *
   * @param isWhole whether every state has been expanded
   * @param earlier the latest look, which is taken up if it covers as many states
   */
  public CycleSearch(
      Setting setting,
      long states,
      int depth,
      boolean isWhole,
      @Nullable CycleCheckProgress earlier,
      Supplier<Round<?>> onNoCycle) {
    this.setting = setting;
    this.depth = depth;
    this.isWhole = isWhole;
    this.onNoCycle = onNoCycle;
    patterns = isWhole ? setting.patterns().size() : setting.violations();
    start = earlier != null && earlier.states() == states ? earlier : null;
    standing = start != null ? start : new CycleCheckProgress(states, 0, 0, 0);
    conductor =
        new SuperstepDriver(setting.epoch(), setting.workers(), setting.sliceMillis(), this::pause);
  }

  private Round<?> pause(Supplier<Round<?>> goOn) {
    Supplier<Round<?>> work =
        () -> {
          isAtRest = false;
          return goOn.get();
        };
    return setting.barrier().pass(true, work);
  }

  private void turnTo(int pattern, int pass) {
    isAtRest = pattern != standing.cleared() || pass != standing.pass();
    standing = new CycleCheckProgress(standing.states(), pattern, pass, 0);
    hasSuspects = pass > 0;
  }

  /** Whether a checkpoint now would keep all that was done, but for the linking. */
  public boolean isAtRest() {
    return isAtRest;
  }

  /** What a checkpoint keeps. */
  public CycleCheckProgress standing() {
    return hasSuspects
        ? new CycleCheckProgress(
            standing.states(), standing.cleared(), standing.pass(), conductor.suspects())
        : standing;
  }

  /** Whether a checkpoint now would hold no more than the one that this look was taken up from. */
  public boolean isCatchingUp() {
    return stage == Stage.TRACING || standing().equals(start);
  }

  public ProgressSnapshot.Cycles progress() {
    int pattern = Math.min(standing.cleared(), patterns - 1);
    return new ProgressSnapshot.Cycles(
        stage.word,
        standing.states(),
        setting.patterns().get(pattern).name(),
        pattern + 1,
        patterns,
        stage == Stage.LINKING ? standing.suspects() : conductor.suspects(),
        conductor.steps());
  }

  /** Whether, now that it is over, it has looked for a fair behaviour and found none. */
  public boolean foundNoFairBehaviour() {
    return patterns > setting.violations() && standing.cleared() == patterns;
  }

  public Round<?> begin() {
    if (standing.cleared() >= patterns) {
      return onNoCycle.get();
    }
    return start != null ? measure() : setting.barrier().secure(this::measure);
  }

  private Round<?> measure() {
    return Round.all(
        setting.workers(),
        worker -> new Command.MeasureGraph(setting.epoch()),
        Report.GraphMeasured.class,
        reports -> {
          long neededBytes = reports.stream().mapToLong(Report.GraphMeasured::neededBytes).sum();
          gathers = setting.mayGather() && neededBytes <= reports.get(0).roomBytes();
          int pieces = reports.stream().mapToInt(Report.GraphMeasured::pieces).max().orElseThrow();
          long edges = reports.stream().mapToLong(Report.GraphMeasured::edges).sum();
          return conductor.run(
              new CycleTask.Distribute(gathers),
              setting.workers(),
              dealt -> enumerate(gathers ? 1 : pieces, edges));
        });
  }

  private Round<?> enumerate(int pieces, long edges) {
    return run(
        new CycleTask.Enumerate(),
        answers -> {
          require(sum(answers), standing.states(), "expanded states");
          return index(new CycleTask.Index(0, pieces), edges, 0);
        });
  }

  private Round<?> index(CycleTask.Index piece, long edges, long linked) {
    Function<List<TaskResult>, Round<?>> link = ready -> link(piece, edges, linked);
    return run(
        piece,
        indexed ->
            resumes()
                ? run(new CycleTask.LoadSaved(standing.cleared()), link)
                : link.apply(indexed));
  }

  private boolean resumes() {
    return standing.pass() > 0 && !gathers;
  }

  private Round<?> link(CycleTask.Index piece, long edges, long before) {
    return run(
        new CycleTask.Link(),
        answers -> {
          long linked = before + sum(answers);
          if (piece.piece() + 1 < piece.pieces()) {
            return index(new CycleTask.Index(piece.piece() + 1, piece.pieces()), edges, linked);
          }
          if (isWhole) {
            require(linked, edges, "edges");
          }
          return resumes() ? resume() : reach(standing.cleared());
        });
  }

  private Round<?> resume() {
    return run(
        new CycleTask.Resume(standing.cleared()),
        resumed -> {
          require(conductor.suspects(), standing.suspects(), "saved suspects");
          return pass(standing.pass());
        });
  }

  private Round<?> reach(int pattern) {
    turnTo(pattern, 0);
    if (pattern == patterns) {
      return release();
    }
    stage = Stage.REACHING;
    return seek(
        new CycleTask.Reach(pattern),
        () -> run(new CycleTask.SelectCandidates(), enlisted -> pass(1)));
  }

  private Round<?> release() {
    return conductor.run(new CycleTask.Release(), setting.workers(), released -> onNoCycle.get());
  }

  private Round<?> pass(int pass) {
    int next = standing.cleared() + 1;
    stage = Stage.NARROWING;
    if (conductor.suspects() == 0) {
      return reach(next);
    } else if (gathers) {
      return seek(new CycleTask.Decompose(), () -> reach(next));
    }
    turnTo(standing.cleared(), pass);
    Supplier<Round<?>> narrow = () -> seek(new CycleTask.Refine(), () -> pass(pass + 1));
    Supplier<Round<?>> spread =
        () -> run(new CycleTask.PropagateColours(pass, depth), done -> narrow.get());
    return run(
        new CycleTask.Count(), counted -> run(new CycleTask.Trim(), trimmed -> spread.get()));
  }

  /** Runs a task that may find an anchor, and goes on only if it does not. */
  private Round<?> seek(CycleTask task, Supplier<Round<?>> otherwise) {
    return run(
        task,
        answers -> {
          FairCycleNode best = null;
          for (TaskResult answer : answers) {
            best = answer.anchor() == null ? best : answer.anchor().orShallower(best);
          }
          if (best == null) {
            return otherwise.get();
          }
          stage = Stage.TRACING;
          if (standing.cleared() >= setting.violations()) {
            // A checkpoint from here on has no suspects, and leads to this anchor again.
            turnTo(standing.cleared(), 0);
            return release();
          }
          return new LassoSearch(conductor, searchers(), best, this::replay).start();
        });
  }

  private Round<?> replay(long[] path, int loop) {
    Finding finding = setting.patterns().get(standing.cleared());
    return Round.one(
        new Command.ReplayLasso(setting.epoch(), path, loop, standing.cleared()),
        Report.Replayed.class,
        reports -> {
          var violation = new Violation(finding, reports.get(0).trace());
          return setting.barrier().conclude(Verdict.of(finding.outcome()), List.of(violation));
        });
  }

  private Round<?> run(CycleTask task, Function<List<TaskResult>, Round<?>> then) {
    return conductor.run(task, searchers(), then);
  }

  private int searchers() {
    return gathers ? 1 : setting.workers();
  }

  private static long sum(List<TaskResult> answers) {
    return answers.stream().mapToLong(TaskResult::count).sum();
  }

  /** A graph with something missing could hide a cycle. */
  private static void require(long found, long expected, String what) {
    if (found != expected) {
      throw new IllegalStateException("the graph has " + found + " of " + expected + " " + what);
    }
  }
}
