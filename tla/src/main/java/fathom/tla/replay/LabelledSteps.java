package fathom.tla.replay;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.reduce.Reduction;
import fathom.tla.runtime.Draws;
import fathom.tla.state.IntList;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;

/** Takes the labelled steps of a lasso the slow way, with no memo. */
public final class LabelledSteps {
  private static final long TABLE_BYTES = 32L << 20;

  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final EdgeLabeller labeller;
  private final IntList steps = new IntList();
  private long luck;
  private boolean addsOneStream;

  /**
   * A step, with the fingerprint under which the search knows its target.
   *
   * @param isStuttering whether it changes nothing
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Stride(
      TraceBuilder.Visit to, long fingerprint, long[] label, boolean isStuttering) {}

  LabelledSteps(ExplorationPlan plan) {
    this(plan, cursor -> Reduction.of(plan, cursor));
  }

  public LabelledSteps(ExplorationPlan plan, Function<StateCursor, Reduction> reducing) {
    this.plan = plan;
    cursor = new StateCursor(plan, 0);
    cursor.context.environment().mute(true);
    reduction = reducing.apply(cursor);
    labeller = new EdgeLabeller(plan, cursor, 0, false);
  }

  /** Says what the spec's random choices follow from, beside the seed and the state. */
  public void vary(long stepLuck) {
    luck = stepLuck;
    cursor.context.environment().setStepSeed(stepLuck);
  }

  /** Also takes the steps that a stored checkpoint may have: see {@link Draws#shareOneStream}. */
  void addStepsOfOneStream() {
    addsOneStream = true;
  }

  /** Returns the initial states of the wanted fingerprints, as steps without a label. */
  List<Stride> initial(LongPredicate isWanted) {
    List<Stride> found = new ArrayList<>();
    StepInspector.Listener listener =
        new StepInspector.Listener() {
          @Override
          public void state(String action, long high, int low, long rank) {
            if (isWanted.test(high)) {
              TraceBuilder.Visit visit = new TraceBuilder.Visit(action, cursor.values());
              found.add(new Stride(visit, high, new long[0], false));
            }
            trimTable();
          }

          @Override
          public void fault(StepInspector.Fault fault) {}
        };
    new StepInspector(plan, cursor, reduction).initialStates(listener, () -> true);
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
  public List<Stride> from(Value[] state, int depth, LongPredicate isWanted) {
    try {
      List<Stride> found = take(state, depth, isWanted);
      if (addsOneStream) {
        Draws draws = cursor.context.environment().draws();
        draws.shareOneStream(true);
        take(state, depth, isWanted).stream().filter(it -> !it.isStuttering()).forEach(found::add);
        draws.shareOneStream(false);
      }
      return found;
    } catch (EvalError | StackOverflowError e) {
      Part atom = Objects.requireNonNull(labeller.running());
      throw new SpecException(
          ErrorReporter.outcome(e, Outcome.PROPERTY_ERROR), plan.problems().of(e, atom));
    }
  }

  private List<Stride> take(Value[] state, int depth, LongPredicate isWanted) {
    long own = fingerprint(state, depth);
    labeller.enter(steps);
    List<Stride> found = new ArrayList<>();
    if (isWanted.test(own)) {
      cursor.measure(StateCursor.NO_STEP, 0);
      long[] label = labeller.confirmed(StateCursor.NO_STEP, 0);
      found.add(new Stride(new TraceBuilder.Visit("", state), own, label, true));
    }
    for (Part action : plan.parts(Part.Role.ACTION)) {
      takeSteps(action);
      for (int at = 0; at < steps.size; at = StateCursor.end(steps.items, at)) {
        cursor.measure(steps.items, at);
        if (!cursor.isStuttering() && isAllowed(at, isWanted)) {
          cursor.enter(steps.items, at);
          TraceBuilder.Visit visit = new TraceBuilder.Visit(action.name(), cursor.values(), luck);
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
