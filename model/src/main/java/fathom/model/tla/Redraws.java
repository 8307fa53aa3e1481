package fathom.model.tla;

import fathom.model.compile.Part;
import fathom.model.runtime.Context;
import fathom.model.runtime.Draws;
import fathom.model.value.EvalError;
import fathom.model.value.Hashes;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/**
 * Runs an action that draws random values again, where a fairness condition or a property speaks of
 * it. A step is one of that action if some draws make it so. Its own would hardly ever match those
 * of the step, so it is also run from the position of each draw that the next-state relation makes
 * in the cursor's state. One of these runs draws just what the step drew.
 */
final class Redraws {
  /** How many further draws may show that an action is enabled, or takes a step. */
  private static final int FRESH_TRIES = 64;

  private final Cursor cursor;
  private final List<Part> actions;
  private final Context context;

  /** The positions of the draws in the state that was last asked about. */
  private long[] positions = {};

  private long stateKey;
  private int depth = -1;

  Redraws(Plan plan, Cursor cursor) {
    this.cursor = cursor;
    actions = plan.parts(Part.Role.ACTION).stream().filter(Part::draws).toList();
    context = new Context(plan.spec().environment(), cursor.view, 0);
  }

  /** Whether some draws make a part true. An error counts only if no draws give it a value. */
  boolean holds(Context evaluating, Part part) {
    Draws draws = evaluating.circumstances().draws();
    EvalError failure = null;
    try {
      if (Cursor.holds(evaluating, part)) {
        return true;
      }
    } catch (EvalError e) {
      failure = e;
    }
    boolean[] hasValue = {failure == null};
    BooleanSupplier test =
        () -> {
          boolean holds = Cursor.holds(evaluating, part);
          hasValue[0] = true;
          return holds;
        };
    // A rule that draws may be a spot check, which further tries would only weaken.
    int tries = part.role() == Part.Role.STEP_PROPERTY ? 0 : FRESH_TRIES;
    if (draws.count() > 0 && repeat(draws, tries, test)) {
      return true;
    }
    if (failure != null && !hasValue[0]) {
      throw failure;
    }
    return false;
  }

  /** Takes a part's steps again with the draws of the state's steps, if its last run has drawn. */
  void takeSteps(Context taking, Part part, Runnable listener) {
    Draws draws = taking.circumstances().draws();
    if (draws.count() > 0) {
      repeat(
          draws,
          0,
          () -> {
            taking.takeSteps(part.code(), listener);
            return false;
          });
    }
  }

  private boolean repeat(Draws draws, int freshTries, BooleanSupplier run) {
    long own = draws.start();
    long[] known = positions();
    try {
      for (int i = 0; i < known.length + freshTries; i++) {
        draws.startAt(i < known.length ? known[i] : Hashes.highTerm(i, own));
        if (succeeds(run)) {
          return true;
        }
      }
      return false;
    } finally {
      draws.startAt(null);
    }
  }

  /** An error on a step that the model takes is reported there. */
  private static boolean succeeds(BooleanSupplier run) {
    try {
      return run.getAsBoolean();
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  private long[] positions() {
    long key = cursor.context.circumstances().stateKey();
    if (key != stateKey || depth != cursor.depth) {
      context.circumstances().imitate(cursor.context.circumstances());
      context.circumstances().mute(true);
      context.circumstances().enter(cursor.high, cursor.depth);
      positions = actions.stream().flatMapToLong(this::positionsOf).toArray();
      stateKey = key;
      depth = cursor.depth;
    }
    return positions;
  }

  private LongStream positionsOf(Part action) {
    succeeds(
        () -> {
          context.takeSteps(action.code(), () -> {});
          return true;
        });
    Draws draws = context.circumstances().draws();
    long start = draws.start();
    return LongStream.range(0, draws.count()).map(offset -> start + offset);
  }
}
