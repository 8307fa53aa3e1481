package fathom.tla.replay;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.runtime.Draws;
import fathom.tla.state.IntList;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepRules;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Takes the labelled steps of a lasso again, with no memo. */
public final class LabelledSteps {
  private static final long TABLE_BYTES = 32L << 20;

  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepRules rules;
  private final EdgeLabeller labeller;
  private final IntList steps = new IntList();
  private long salt;
  private boolean addsOneStream;

  /**
   * A step, with the fingerprint under which the search knows its target.
   *
   * @param isStuttering whether it changes nothing
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record LabelledStep(TraceState to, long fingerprint, long[] label, boolean isStuttering) {}

  LabelledSteps(ExplorationPlan plan) {
    this(plan, cursor -> Reductions.of(plan, cursor));
  }

  public LabelledSteps(ExplorationPlan plan, Function<StateCursor, Reduction> reducing) {
    this.plan = plan;
    cursor = StateCursor.muted(plan);
    reduction = reducing.apply(cursor);
    // The search has checked the other rules, and for the state constraints see from().
    rules =
        new StepRules(
            plan,
            cursor,
            role ->
                new MemoizedPredicates(
                    role == Part.Role.ACTION_CONSTRAINT ? plan.parts(role) : List.of(), cursor, 0));
    labeller = new EdgeLabeller(plan, cursor, 0, false);
  }

  /** Sets the salt, on which the spec's random draws depend beside the seed and the state. */
  public void vary(long stepSalt) {
    salt = stepSalt;
    cursor.context.environment().setStepSeed(stepSalt);
  }

  /** Also takes the steps that a stored checkpoint may have: see {@link Draws#shareOneStream}. */
  void addStepsOfOneStream() {
    addsOneStream = true;
  }

  /** Returns the initial states of the wanted fingerprints, as steps without a label. */
  List<LabelledStep> initial(LongPredicate isWanted) {
    List<LabelledStep> found = new ArrayList<>();
    StepInspector.Listener listener =
        new StepInspector.Listener() {
          @Override
          public void state(String action, long high, int low, long rank) {
            if (isWanted.test(high)) {
              TraceState reached = new TraceState(action, cursor.values());
              found.add(new LabelledStep(reached, high, new long[0], false));
            }
            reduction.trim(TABLE_BYTES);
          }

          @Override
          public void fault(StepInspector.Fault fault) {}
        };
    new StepInspector(plan, cursor, reduction).initialStates(listener, () -> true);
    return found;
  }

  long fingerprint(Value[] state, int depth) {
    reduction.trim(TABLE_BYTES);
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
  List<LabelledStep> from(Value[] state, int depth, LongPredicate isWanted) {
    try {
      List<LabelledStep> found = take(state, depth, isWanted);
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
          ErrorReporter.outcome(e, Outcome.PROPERTY_ERROR), plan.errors().of(e, atom));
    }
  }

  /** Returns the first step to a state, whose fingerprint is given, or null if there is none. */
  public @Nullable LabelledStep stepTo(Value[] state, int depth, Value[] next, long fingerprint) {
    return from(state, depth, to -> to == fingerprint).stream()
        .filter(step -> Arrays.equals(step.to().state(), next))
        .findFirst()
        .orElse(null);
  }

  private List<LabelledStep> take(Value[] state, int depth, LongPredicate isWanted) {
    long own = fingerprint(state, depth);
    labeller.enter(steps);
    List<LabelledStep> found = new ArrayList<>();
    if (isWanted.test(own)) {
      cursor.hashStep(StateCursor.NO_STEP, 0);
      long[] label = labeller.confirmed(StateCursor.NO_STEP, 0);
      found.add(new LabelledStep(new TraceState("", state), own, label, true));
    }
    for (Part action : plan.parts(Part.Role.ACTION)) {
      takeSteps(action);
      for (int at = 0; at < steps.size; at = StateCursor.end(steps.items, at)) {
        cursor.hashStep(steps.items, at);
        if (!cursor.isStuttering() && isAllowed(at, isWanted)) {
          cursor.enter(steps.items, at);
          TraceState reached = new TraceState(action.name(), cursor.values(), salt);
          cursor.leave();
          found.add(
              new LabelledStep(
                  reached, reduction.high, labeller.confirmed(steps.items, at), false));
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
      return isWanted.test(reduction.high) && rules.check(steps.items, at).isAllowed();
    } catch (EvalError | StackOverflowError e) {
      // The view need have no value outside the constraints.
      return false;
    }
  }
}
