package fathom.tla.step;

import fathom.tla.compile.part.Part;
import fathom.tla.runtime.Draws;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.StateView;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.Hashes;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * Runs an action that draws random values again, where a fairness condition or a property speaks of
 * it. A step belongs to that action if some draws produce it. Fresh draws would hardly ever match
 * those of the step, so it is also run from the position of each draw that the next-state relation
 * makes in the cursor's state. One of these runs draws just what the step drew.
 */
public final class Redraws {
  /** How many further draws may show that an action is enabled, or takes a step. */
  private static final int FRESH_TRIES = 64;

  /** The cursor's context, and the fingerprint of its current state. */
  private final EvalContext current;

  private final LongSupplier fingerprint;
  private final List<Part> actions;
  private final EvalContext context;

  /** The positions of the draws in the state that was last asked about. */
  private long[] positions = {};

  private long stateKey;
  private int depth = -1;

  Redraws(ExplorationPlan plan, StateView view, EvalContext current, LongSupplier fingerprint) {
    this.current = current;
    this.fingerprint = fingerprint;
    actions = plan.parts(Part.Role.ACTION).stream().filter(Part::draws).toList();
    context = plan.spec().newContext(view);
  }

  /** Evaluates a predicate with its own draws alone. */
  public static boolean holdsOnce(EvalContext context, Part part) {
    return BoolValue.TRUE
        == (part.role().isOfStep()
            ? context.evaluateOnStep(part.code())
            : context.evaluate(part.code()));
  }

  /** Whether some draws make a part true. An error counts only if no draws give it a value. */
  public boolean holds(EvalContext evaluating, Part part) {
    Draws draws = evaluating.environment().draws();
    EvalError failure = null;
    try {
      if (holdsOnce(evaluating, part)) {
        return true;
      }
    } catch (EvalError e) {
      failure = e;
    }
    boolean[] hasValue = {failure == null};
    BooleanSupplier test =
        () -> {
          boolean holds = holdsOnce(evaluating, part);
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
  public void takeSteps(EvalContext taking, Part part, Runnable listener) {
    Draws draws = taking.environment().draws();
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
    long key = current.environment().stateKey();
    if (key != stateKey || depth != current.environment().depth()) {
      context.environment().copySettings(current.environment());
      context.environment().mute(true);
      context.environment().enter(fingerprint.getAsLong(), current.environment().depth());
      positions = actions.stream().flatMapToLong(this::positionsOf).toArray();
      stateKey = key;
      depth = current.environment().depth();
    }
    return positions;
  }

  private LongStream positionsOf(Part action) {
    succeeds(
        () -> {
          context.takeSteps(action.code(), () -> {});
          return true;
        });
    Draws draws = context.environment().draws();
    long start = draws.start();
    return LongStream.range(0, draws.count()).map(offset -> start + offset);
  }
}
