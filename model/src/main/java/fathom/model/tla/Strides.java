package fathom.model.tla;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.compile.Part;
import fathom.model.runtime.Draws;
import fathom.model.state.IntList;
import fathom.model.value.EvalError;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;

/** Takes the labelled steps of a lasso the slow way, with no memo. */
final class Strides {
  private static final long TABLE_BYTES = 32L << 20;

  private final Plan plan;
  private final Cursor cursor;
  private final Reduction reduction;
  private final Labeller labeller;
  private final IntList steps = new IntList();
  private long luck;
  private boolean addsOneStream;

  /**
   * A step, with the fingerprint under which the search knows its target.
   *
   * @param isStuttering whether it changes nothing
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Stride(Story.Visit to, long fingerprint, long[] label, boolean isStuttering) {}

  Strides(Plan plan) {
    this(plan, cursor -> Reduction.of(plan, cursor));
  }

  Strides(Plan plan, Function<Cursor, Reduction> reducing) {
    this.plan = plan;
    cursor = new Cursor(plan, 0);
    cursor.context.circumstances().mute(true);
    reduction = reducing.apply(cursor);
    labeller = new Labeller(plan, cursor, 0, false);
  }

  /** Says what the spec's random choices follow from, beside the seed and the state. */
  void vary(long stepLuck) {
    luck = stepLuck;
    cursor.context.circumstances().vary(stepLuck);
  }

  /** Also takes the steps that a stored checkpoint may have: see {@link Draws#shareOneStream}. */
  void addStepsOfOneStream() {
    addsOneStream = true;
  }

  /** Returns the initial states of the wanted fingerprints, as steps without a label. */
  List<Stride> initial(LongPredicate isWanted) {
    List<Stride> found = new ArrayList<>();
    Inspector.Listener listener =
        new Inspector.Listener() {
          @Override
          public void state(String action, long high, int low, long rank) {
            if (isWanted.test(high)) {
              Story.Visit visit = new Story.Visit(action, cursor.values());
              found.add(new Stride(visit, high, new long[0], false));
            }
            trimTable();
          }

          @Override
          public void fault(Inspector.Fault fault) {}
        };
    new Inspector(plan, cursor, reduction).initialStates(listener, () -> true);
    return found;
  }

  long fingerprint(Value[] state, int depth) {
    trimTable();
    cursor.load(state, depth);
    reduction.ofState();
    return reduction.high;
  }

  /**
   * Returns the steps to wanted fingerprints, stuttering first. A wanted state is taken to be
   * within the constraints, which may speak of a depth that a cycle has left behind.
   *
   * @throws SpecException if an atom cannot be evaluated
   */
  List<Stride> from(Value[] state, int depth, LongPredicate isWanted) {
    try {
      List<Stride> found = take(state, depth, isWanted);
      if (addsOneStream) {
        Draws draws = cursor.context.circumstances().draws();
        draws.shareOneStream(true);
        take(state, depth, isWanted).stream().filter(it -> !it.isStuttering()).forEach(found::add);
        draws.shareOneStream(false);
      }
      return found;
    } catch (EvalError | StackOverflowError e) {
      Part atom = Objects.requireNonNull(labeller.running());
      throw new SpecException(
          Problems.outcome(e, Outcome.PROPERTY_ERROR), plan.problems().of(e, atom));
    }
  }

  private List<Stride> take(Value[] state, int depth, LongPredicate isWanted) {
    long own = fingerprint(state, depth);
    labeller.enter(steps);
    List<Stride> found = new ArrayList<>();
    if (isWanted.test(own)) {
      cursor.measure(Cursor.NO_STEP, 0);
      long[] label = labeller.confirmed(Cursor.NO_STEP, 0);
      found.add(new Stride(new Story.Visit("", state), own, label, true));
    }
    for (Part action : plan.parts(Part.Role.ACTION)) {
      takeSteps(action);
      for (int at = 0; at < steps.size; at = Cursor.end(steps.items, at)) {
        cursor.measure(steps.items, at);
        if (!cursor.isStuttering() && isAllowed(at, isWanted)) {
          cursor.enter(steps.items, at);
          Story.Visit visit = new Story.Visit(action.name(), cursor.values(), luck);
          cursor.leave(steps.items, at);
          found.add(new Stride(visit, reduction.high, labeller.confirmed(steps.items, at), false));
        }
      }
    }
    return found;
  }

  /** An action that fails takes no step: its error is for a search to report. */
  private void takeSteps(Part action) {
    steps.size = 0;
    try {
      cursor.takeSteps(action, steps);
    } catch (EvalError | StackOverflowError e) {
      steps.size = 0;
    }
  }

  private boolean isAllowed(int at, LongPredicate isWanted) {
    try {
      reduction.ofStep(steps.items, at);
      cursor.show(steps.items, at);
      return isWanted.test(reduction.high)
          && plan.parts(Part.Role.ACTION_CONSTRAINT).stream().allMatch(cursor::holds);
    } catch (EvalError | StackOverflowError e) {
      // The view need have no value outside the constraints.
      return false;
    }
  }

  private void trimTable() {
    if (cursor.table.bytes() + reduction.bytes() > TABLE_BYTES) {
      cursor.clearTable();
      reduction.forget();
    }
  }
}
