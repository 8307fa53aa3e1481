package fathom.coordinator;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.Command;
import fathom.protocol.Report;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.api.Snapshot;
import fathom.protocol.checkpoint.Look;
import fathom.protocol.cycles.Anchor;
import fathom.protocol.cycles.Answer;
import fathom.protocol.cycles.Task;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One look for fair cycles among the states that have been expanded. Each name is a {@link Task}.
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
final class CycleSearch {
  private final Setting setting;
  private final int depth;
  private final boolean isWhole;
  private final Supplier<Round<?>> onNoCycle;
  private final Conductor conductor;

  /** How many of the patterns, from the first, it looks for. */
  private final int patterns;

  /** Where the checkpoint left off; null if this look is new. */
  private final @Nullable Look start;

  private Look standing;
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
  record Setting(
      long epoch,
      int workers,
      long sliceMillis,
      List<Finding> patterns,
      boolean mayGather,
      Search.Barrier barrier) {
    /** How many patterns violate a property. The rest ask only for a fair behaviour. */
    int violations() {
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
  CycleSearch(
      Setting setting,
      long states,
      int depth,
      boolean isWhole,
      @Nullable Look earlier,
      Supplier<Round<?>> onNoCycle) {
    this.setting = setting;
    this.depth = depth;
    this.isWhole = isWhole;
    this.onNoCycle = onNoCycle;
    patterns = isWhole ? setting.patterns().size() : setting.violations();
    start = earlier != null && earlier.states() == states ? earlier : null;
    standing = start != null ? start : new Look(states, 0, 0, 0);
    conductor =
        new Conductor(setting.epoch(), setting.workers(), setting.sliceMillis(), this::pause);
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
    standing = new Look(standing.states(), pattern, pass, 0);
    hasSuspects = pass > 0;
  }

  /** Whether a checkpoint now would keep all that was done, but for the linking. */
  boolean isAtRest() {
    return isAtRest;
  }

  /** What a checkpoint keeps. */
  Look standing() {
    return hasSuspects
        ? new Look(standing.states(), standing.cleared(), standing.pass(), conductor.suspects())
        : standing;
  }

  /** Whether a checkpoint now would hold no more than the one that this look was taken up from. */
  boolean isCatchingUp() {
    return stage == Stage.TRACING || standing().equals(start);
  }

  Snapshot.Cycles progress() {
    int pattern = Math.min(standing.cleared(), patterns - 1);
    return new Snapshot.Cycles(
        stage.word,
        standing.states(),
        setting.patterns().get(pattern).name(),
        pattern + 1,
        patterns,
        stage == Stage.LINKING ? standing.suspects() : conductor.suspects(),
        conductor.steps());
  }

  /** Whether, now that it is over, it has looked for a fair behaviour and found none. */
  boolean foundNoFairBehaviour() {
    return patterns > setting.violations() && standing.cleared() == patterns;
  }

  Round<?> begin() {
    if (standing.cleared() >= patterns) {
      return onNoCycle.get();
    }
    return start != null ? measure() : setting.barrier().secure(this::measure);
  }

  private Round<?> measure() {
    return Round.all(
        setting.workers(),
        worker -> new Command.Measure(setting.epoch()),
        Report.Measured.class,
        reports -> {
          long neededBytes = reports.stream().mapToLong(Report.Measured::neededBytes).sum();
          gathers = setting.mayGather() && neededBytes <= reports.get(0).roomBytes();
          int pieces = reports.stream().mapToInt(Report.Measured::pieces).max().orElseThrow();
          long edges = reports.stream().mapToLong(Report.Measured::edges).sum();
          return conductor.run(
              new Task.Deal(gathers),
              setting.workers(),
              dealt -> enumerate(gathers ? 1 : pieces, edges));
        });
  }

  private Round<?> enumerate(int pieces, long edges) {
    return run(
        new Task.Enumerate(),
        answers -> {
          require(sum(answers), standing.states(), "expanded states");
          return index(new Task.Index(0, pieces), edges, 0);
        });
  }

  private Round<?> index(Task.Index piece, long edges, long linked) {
    Function<List<Answer>, Round<?>> link = ready -> link(piece, edges, linked);
    return run(
        piece,
        indexed ->
            resumes() ? run(new Task.Recall(standing.cleared()), link) : link.apply(indexed));
  }

  private boolean resumes() {
    return standing.pass() > 0 && !gathers;
  }

  private Round<?> link(Task.Index piece, long edges, long before) {
    return run(
        new Task.Link(),
        answers -> {
          long linked = before + sum(answers);
          if (piece.piece() + 1 < piece.pieces()) {
            return index(new Task.Index(piece.piece() + 1, piece.pieces()), edges, linked);
          }
          if (isWhole) {
            require(linked, edges, "edges");
          }
          return resumes() ? resume() : reach(standing.cleared());
        });
  }

  private Round<?> resume() {
    return run(
        new Task.Resume(standing.cleared()),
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
    return seek(new Task.Reach(pattern), () -> run(new Task.Enlist(), enlisted -> pass(1)));
  }

  private Round<?> release() {
    return conductor.run(new Task.Release(), setting.workers(), released -> onNoCycle.get());
  }

  private Round<?> pass(int pass) {
    int next = standing.cleared() + 1;
    stage = Stage.NARROWING;
    if (conductor.suspects() == 0) {
      return reach(next);
    } else if (gathers) {
      return seek(new Task.Decompose(), () -> reach(next));
    }
    turnTo(standing.cleared(), pass);
    Supplier<Round<?>> narrow = () -> seek(new Task.Narrow(), () -> pass(pass + 1));
    Supplier<Round<?>> spread = () -> run(new Task.Spread(pass, depth), done -> narrow.get());
    return run(new Task.Count(), counted -> run(new Task.Trim(), trimmed -> spread.get()));
  }

  /** Runs a task that may find an anchor, and goes on only if it does not. */
  private Round<?> seek(Task task, Supplier<Round<?>> otherwise) {
    return run(
        task,
        answers -> {
          Anchor best = null;
          for (Answer answer : answers) {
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
          return new Lasso(conductor, searchers(), best, this::replay).start();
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

  private Round<?> run(Task task, Function<List<Answer>, Round<?>> then) {
    return conductor.run(task, searchers(), then);
  }

  private int searchers() {
    return gathers ? 1 : setting.workers();
  }

  private static long sum(List<Answer> answers) {
    return answers.stream().mapToLong(Answer::count).sum();
  }

  /** A graph with something missing could hide a cycle. */
  private static void require(long found, long expected, String what) {
    if (found != expected) {
      throw new IllegalStateException("the graph has " + found + " of " + expected + " " + what);
    }
  }
}
