package fathom.tla.expand;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.tla.compile.part.Part;
import fathom.tla.reduce.Reduction;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.state.IntList;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepRules;
import fathom.tla.step.StepSource;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes steps in TLC's order and with no memo, and says exactly which rules they break. */
public final class StepInspector {
  private static final long LISTING_BYTES = 2 << 20;

  /**
   * A finding and what shows it.
   *
   * @param state the state that ends the trace, if it is not the current one
   */
  public record Fault(Finding finding, Value @Nullable [] state, @Nullable Problem problem) {}

  /** Takes what an inspection meets. */
  public interface Listener {
    /** Takes a state that the constraints allow, which is the cursor's until this returns. */
    default void state(String action, long high, int low, long rank) {}

    /** Announces a step, which TLC generates so many times. */
    default void step(int weight) {}

    /** May empty the cursor's table, among the steps of a state that has very many. */
    default void makeRoom() {}

    void fault(Fault fault);
  }

  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final EvalContext builder;
  private final List<Part> actions;
  private final List<Part> invariants;
  private final List<Part> initialProperties;

  private final List<Part> constraints;
  private final StepRules rules;
  private final List<Part> goals;
  private final @Nullable EdgeLabeller labeller;
  private final StepSource source;
  private final IntList steps = new IntList();
  private long generated;

  /** Whether invariants and properties are checked, beside the constraints. */
  private boolean checksRules;

  /** The action that led to the successor under examination, and the faults of that step. */
  private String action = "";

  private final List<Fault> faults = new ArrayList<>();

  /** The error in the current state's temporal atoms, and whether its steps have labels. */
  private @Nullable Fault stateAtomFault;

  private boolean isLabelled;

  public StepInspector(ExplorationPlan plan, StateCursor cursor, Reduction reduction) {
    this.plan = plan;
    this.cursor = cursor;
    this.reduction = reduction;
    source = new StepSource(plan, cursor, LISTING_BYTES);
    builder = plan.spec().statelessContext();
    actions = plan.parts(Part.Role.ACTION);
    invariants = plan.parts(Part.Role.INVARIANT);
    initialProperties = plan.parts(Part.Role.INITIAL_PROPERTY);

    constraints = plan.parts(Part.Role.CONSTRAINT);
    rules = new StepRules(plan, cursor, ReportingConjunction::new);
    goals = plan.parts(Part.Role.GOAL);
    labeller = plan.checksLiveness() ? new EdgeLabeller(plan, cursor, 0, false) : null;
  }

  /**
   * Goes through the initial states, and returns how many were generated.
   *
   * @param surelyHolds a quick test of the invariants in the cursor's state
   */
  public long initialStates(Listener listener, BooleanSupplier surelyHolds) {
    return initialStates(listener, surelyHolds, null);
  }

  /** Does so for the states that a division takes, if there is one. */
  long initialStates(
      Listener listener, BooleanSupplier surelyHolds, @Nullable InitialDivision division) {
    generated = 0;
    builder.environment().copySettings(cursor.context.environment());
    if (division != null) {
      builder.environment().narrow(division::narrow);
    }
    for (Part part : plan.parts(Part.Role.INITIAL_PREDICATE)) {
      action = part.name();
      try {
        builder.initialize(
            part.code(),
            () -> {
              if (division != null && !division.takesState()) {
                return;
              }
              generated += builder.weight();
              cursor.load(builder.nextState(), 1);
              if (!surelyHolds.getAsBoolean()) {
                check(invariants);
              }
              check(initialProperties);
              finishState(allow(constraints), listener);
            });
      } catch (EvalError | StackOverflowError e) {
        listener.fault(error(e, part, Outcome.SPEC_ERROR, false));
      }
    }
    return generated;
  }

  /**
   * Goes through the successors of the current state. What the spec prints is dropped.
   *
   * @param checksRules whether to check the rules, or only to find the successors
   */
  public void successors(Listener listener, boolean checksRules) {
    EvalEnvironment environment = cursor.context.environment();
    boolean wasMuted = environment.isMuted();
    environment.mute(true);
    this.checksRules = checksRules;
    boolean hasSteps = false;
    source.begin();
    stateAtomFault = checksRules ? tryAtoms(this::labelState, false) : null;
    isLabelled = checksRules && stateAtomFault == null;
    for (Part part : actions) {
      action = part.name();
      hasSteps |= takeSteps(part, listener);
    }
    environment.mute(wasMuted);
    if (stateAtomFault != null) {
      listener.fault(stateAtomFault);
    }
    if (rules.isDeadlock(hasSteps)) {
      listener.fault(new Fault(new Finding(Outcome.DEADLOCK, "Deadlock", "", false), null, null));
    }
  }

  /** Examines an action's steps, and returns whether it has any or fails. */
  private boolean takeSteps(Part part, Listener listener) {
    steps.size = 0;
    try {
      source.list(part, steps);
      if (source.hasOverflowed()) {
        source.stream(part, chunk -> examineAll(chunk, listener), listener::makeRoom);
        source.begin();
        return true;
      }
    } catch (EvalError | StackOverflowError e) {
      // A fair action has most likely failed for the same reason.
      stateAtomFault = null;
      listener.fault(error(e, part, Outcome.SPEC_ERROR, false));
      return true;
    }
    examineAll(steps, listener);
    return steps.size > 0;
  }

  private void examineAll(IntList all, Listener listener) {
    for (int at = 0; at < all.size; at = StateCursor.end(all.items, at)) {
      examine(all.items, at, listener);
    }
  }

  private void examine(int[] all, int at, Listener listener) {
    listener.step(all[at + StateCursor.WEIGHT]);
    cursor.hashStep(all, at);
    boolean isAllowed = rules.check(all, at).isAllowed();
    Fault inAtom = isAllowed && isLabelled ? tryAtoms(atoms -> atoms.ofStep(all, at), true) : null;
    if (inAtom != null) {
      faults.add(inAtom);
    }
    if (isAllowed) {
      rules.invariantsHoldAfter(all, at);
    }
    cursor.enter(all, at);
    finishState(isAllowed, listener);
    cursor.leave();
  }

  private void labelState(EdgeLabeller atoms) {
    action = "";
    atoms.enter(steps);
    atoms.ofStuttering();
  }

  /** A temporal atom may be false, but it must have a value. */
  private @Nullable Fault tryAtoms(Consumer<EdgeLabeller> labelling, boolean stepped) {
    if (labeller == null) {
      return null;
    }
    try {
      labelling.accept(labeller);
      return null;
    } catch (EvalError | StackOverflowError e) {
      return error(e, Objects.requireNonNull(labeller.running()), Outcome.PROPERTY_ERROR, stepped);
    }
  }

  /** Reports the cursor's state and the faults that it ends. */
  private void finishState(boolean isAllowed, Listener listener) {
    boolean isKnown = isAllowed && fingerprint();
    if (isKnown) {
      goals.forEach(this::tryGoal);
    }
    for (Fault fault : faults) {
      listener.fault(new Fault(fault.finding(), cursor.values(), fault.problem()));
    }
    faults.clear();
    if (isKnown) {
      listener.state(action, reduction.high, reduction.low, reduction.rank());
    }
  }

  /** A goal may be false, but it must have a value. */
  private void tryGoal(Part goal) {
    try {
      cursor.holds(goal);
    } catch (EvalError | StackOverflowError e) {
      faults.add(error(e, goal, Outcome.INVARIANT_ERROR, true));
    }
  }

  private boolean fingerprint() {
    try {
      reduction.ofState();
      return true;
    } catch (EvalError | StackOverflowError e) {
      faults.add(error(e, plan.parts(Part.Role.VIEW).get(0), Outcome.SPEC_ERROR, true));
      return false;
    }
  }

  /** Evaluates parts one by one, and records in {@link #faults} what is wrong with each. */
  private final class ReportingConjunction implements StepRules.Conjunction {
    private final Part.Role role;
    private final List<Part> parts;

    ReportingConjunction(Part.Role role) {
      this.role = role;
      parts = plan.parts(role);
    }

    @Override
    public boolean isEmpty() {
      return parts.isEmpty();
    }

    @Override
    public boolean hold() {
      boolean isConstraint = role == Part.Role.CONSTRAINT || role == Part.Role.ACTION_CONSTRAINT;
      return isConstraint ? allow(parts) : !checksRules || check(parts);
    }
  }

  /** Checks each invariant or property up to its first conjunct that is not true. */
  private boolean check(List<Part> parts) {
    String failed = null;
    for (Part part : parts) {
      boolean isInvariant = part.role() == Part.Role.INVARIANT;
      try {
        if (!part.name().equals(failed) && !cursor.holds(part)) {
          failed = part.name();
          Outcome outcome = isInvariant ? Outcome.INVARIANT : Outcome.PROPERTY;
          faults.add(new Fault(new Finding(outcome, failed, action, true), null, null));
        }
      } catch (EvalError | StackOverflowError e) {
        failed = part.name();
        faults.add(
            error(e, part, isInvariant ? Outcome.INVARIANT_ERROR : Outcome.PROPERTY_ERROR, true));
      }
    }
    return failed == null;
  }

  /** Evaluates constraints. One that has no value is a fault, and excludes the step. */
  private boolean allow(List<Part> parts) {
    for (Part part : parts) {
      try {
        if (!cursor.holds(part)) {
          return false;
        }
      } catch (EvalError | StackOverflowError e) {
        faults.add(error(e, part, Outcome.SPEC_ERROR, true));
        return false;
      }
    }
    return true;
  }

  private Fault error(Throwable error, Part part, Outcome plain, boolean stepped) {
    Problem problem = plan.errors().of(error, part);
    // Where the stack runs out varies from run to run, and a replay must meet the same finding.
    Place place = error instanceof EvalError ? problem.place() : part.place();
    Outcome outcome = ErrorReporter.outcome(error, plain);
    return new Fault(new Finding(outcome, String.valueOf(place), action, stepped), null, problem);
  }
}
