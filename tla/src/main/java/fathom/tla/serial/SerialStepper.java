package fathom.tla.serial;

import fathom.tla.compile.part.Part;
import fathom.tla.external.ReachedState;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Hands over each successor while its action is still running, as TLC does, so that registers have
 * its values at each evaluation. The actions run on one cursor, and all else on another. An error
 * is thrown as a {@link Violation.Signal}.
 */
public final class SerialStepper {
  public final StateCursor producer;
  public final StateCursor checker;
  public final SerialRules constraints;
  public final SerialRules actionConstraints;
  public final SerialRules invariants;
  public final SerialRules initialProperties;
  public final SerialRules actionProperties;

  /** The current state's steps, in the checker's ids. */
  public final IntList steps = new IntList();

  private final ExplorationPlan plan;

  /**
   * Makes a stepper.
   *
   * @param share the unit of the caches for rules
   * @param stepShare that of the caches for actions and constraints
   */
  public SerialStepper(ExplorationPlan plan, long share, long stepShare) {
    this.plan = plan;
    boolean hasConstraints =
        !plan.parts(Part.Role.CONSTRAINT).isEmpty()
            || !plan.parts(Part.Role.ACTION_CONSTRAINT).isEmpty();
    producer = new StateCursor(plan, stepShare);
    checker = new StateCursor(plan, 2 * (hasConstraints ? stepShare : share));
    constraints = new SerialRules(plan, checker, Part.Role.CONSTRAINT, stepShare);
    actionConstraints = new SerialRules(plan, checker, Part.Role.ACTION_CONSTRAINT, stepShare);
    invariants = new SerialRules(plan, checker, Part.Role.INVARIANT, 6 * share);
    initialProperties = new SerialRules(plan, checker, Part.Role.INITIAL_PROPERTY, 0);
    actionProperties = new SerialRules(plan, checker, Part.Role.STEP_PROPERTY, share);
  }

  /** Hands over each initial state, as often as TLC generates it. */
  public void initialStates(Consumer<ReachedState> listener) {
    EvalContext builder = plan.spec().statelessContext();
    for (Part part : plan.parts(Part.Role.INITIAL_PREDICATE)) {
      try {
        builder.initialize(
            part.code(),
            () -> {
              for (int left = builder.weight(); left > 0; left--) {
                listener.accept(
                    new ReachedState(null, builder.nextState(), part.name(), part.place()));
              }
            });
      } catch (EvalError | StackOverflowError e) {
        throw SerialRules.error(plan, e, part, null, part.name(), false);
      }
    }
  }

  /** Makes a state the checker's. */
  public void check(ReachedState state) {
    checker.load(state.state, state.depth);
    checker.context.environment().follow(state);
  }

  /** Makes a state the one whose steps are taken. */
  public void enter(ReachedState state) {
    producer.load(state.state, state.depth);
    producer.context.environment().follow(state);
    check(state);
    steps.size = 0;
  }

  /** Hands over an action's successors, each with the position of its step among the steps. */
  public void takeSteps(ReachedState from, Part action, ObjIntConsumer<ReachedState> listener) {
    EvalContext context = producer.context;
    try {
      context.takeSteps(
          action.code(),
          () -> {
            var to = new ReachedState(from, context.nextState(), action.name(), action.place());
            listener.accept(to, checker.append(to.state, context, steps));
          });
    } catch (EvalError | StackOverflowError e) {
      throw SerialRules.error(plan, e, action, from, action.name(), false);
    }
  }

  /** Has the checker's primed variables refer to a step's successor. */
  public void onStep(ReachedState from, int at) {
    checker.prime(steps.items, at);
    checker.context.environment().follow(from);
  }

  /** Runs a test with a step's successor as the checker's state. */
  public boolean inSuccessor(ReachedState to, int at, BooleanSupplier test) {
    checker.hashStep(steps.items, at);
    checker.enter(steps.items, at);
    checker.context.environment().follow(to);
    try {
      return test.getAsBoolean();
    } finally {
      checker.leave();
    }
  }

  /** Whether the checker's state satisfies a goal. */
  public boolean reaches(Part goal, ReachedState state) {
    try {
      return checker.holds(goal);
    } catch (EvalError | StackOverflowError e) {
      throw SerialRules.error(plan, e, goal, state, state.action, true);
    }
  }

  /** Drops all that depends on the ids of the checker's table. */
  public void clearRules() {
    List.of(constraints, actionConstraints, invariants, actionProperties)
        .forEach(SerialRules::clear);
  }
}
