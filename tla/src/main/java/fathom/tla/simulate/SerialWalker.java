package fathom.tla.simulate;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.model.SpecException;
import fathom.model.StateGraph;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.CoverageCollector;
import fathom.tla.external.Externals;
import fathom.tla.external.ReachedState;
import fathom.tla.reduce.Reduction;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.EvalContext.Evaluable;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.serial.SerialRules;
import fathom.tla.serial.SerialStepper;
import fathom.tla.serial.Violation;
import fathom.tla.serial.Violations;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import fathom.tla.value.Hashes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs behaviours as a TLC with one worker does. The initial predicate is evaluated once. A step
 * tries the actions in a random order, and each successor meets the invariants, the action
 * properties and the constraints, once and in that order.
 */
final class SerialWalker implements Simulator.Walker {
  private static final int MAX_INITIAL_STATES = 1 << 20;

  private final ExplorationPlan plan;
  private final int maxDepth;
  private final long tableBytes;
  private final Externals externals;
  private final SerialStepper stepper;
  private final CoverageCollector coverage;
  private final @Nullable SerialLassos lassos;
  private final Violations violations = new Violations(finding -> true);
  private final List<ReachedState> initial = new ArrayList<>();
  private final Map<String, Goal> reached = new LinkedHashMap<>();

  private boolean hasInitialStates;
  private long number;
  private SplittableRandom random = new SplittableRandom(0);

  /** Null between behaviours. */
  private @Nullable ReachedState current;

  private @Nullable Violation violation;

  /** What was counted since the last {@link #take}. */
  private long behaviours;

  private long steps;
  private long squaredSteps;
  private long generatedBefore;
  private int deepest;

  private record Goal(ReachedState state, long behaviour) {}

  /** A step that the constraints allow, with what its state and it have left to TLCDefer. */
  private record Successor(
      ReachedState to, int at, int action, List<Evaluable> ofState, List<Evaluable> ofStep) {}

  SerialWalker(ExplorationPlan plan, int maxDepth, long budgetBytes) {
    this.plan = plan;
    this.maxDepth = maxDepth;
    tableBytes = budgetBytes / 4;
    externals = plan.spec().runtime().externals();
    long share = plan.cacheShare(budgetBytes);
    stepper = new SerialStepper(plan, share, share);
    coverage =
        new CoverageCollector(plan, stepper.producer, new Reduction.None(stepper.producer), 0);
    lassos = plan.checksLiveness() ? new SerialLassos(plan, stepper, 3 * share) : null;
  }

  @Override
  public void start(long behaviour) {
    if (externals.exits) {
      return;
    }
    number = behaviour;
    random = new SplittableRandom(Hashes.lowTerm(plan.spec().runtime().seed(), behaviour));
    attempt(
        () -> {
          if (!hasInitialStates) {
            hasInitialStates = true;
            stepper.initialStates(this::addInitial);
          }
          externals.behaviour.set(behaviour);
          if (!initial.isEmpty()) {
            coverage.steps[0]++;
            externals.counters.generated++;
            arrive(initial.get(random.nextInt(initial.size())));
          }
        });
    if (!initial.isEmpty() || violation != null) {
      behaviours++;
      deepest = Math.max(deepest, 1);
    }
  }

  private void addInitial(ReachedState state) {
    if (initial.size() == MAX_INITIAL_STATES) {
      throw new SpecException(
          Outcome.UNSUPPORTED,
          "a simulation on one thread lists its initial states, and these are more than 1,048,576",
          null);
    }
    trimTables();
    stepper.check(state);
    // As in TLC, what an initial state defers never runs.
    deferTo(new ArrayList<>());
    stepper.invariants.require(state, violations);
    stepper.initialProperties.require(state, violations);
    if (stepper.constraints.hold(state)) {
      initial.add(state);
    }
  }

  @Override
  public boolean advance(int most) {
    externals.behaviour.set(number);
    for (int left = most; left > 0 && current != null; left--) {
      ReachedState from = current;
      attempt(() -> step(from));
    }
    return current == null;
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (Violation.Signal signal) {
      end(signal.violation);
    }
  }

  private void end(@Nullable Violation found) {
    current = null;
    violation = found;
  }

  private void arrive(ReachedState state) {
    current = state;
    trimTables();
    long salt = random.nextLong();
    for (StateCursor cursor : List.of(stepper.producer, stepper.checker)) {
      cursor.context.environment().setStepSeed(salt);
    }
    stepper.enter(state);
    for (Part goal : plan.parts(Part.Role.GOAL)) {
      Goal known = reached.get(goal.name());
      if ((known == null || known.state().depth > state.depth) && stepper.reaches(goal, state)) {
        reached.put(goal.name(), new Goal(state, number));
      }
    }
    boolean isLast = state.depth >= maxDepth || externals.exits;
    Violation lasso = lassos == null ? null : lassos.arrive(state, isLast);
    if (isLast || lasso != null) {
      end(lasso);
    }
  }

  private void step(ReachedState from) {
    List<Part> actions = new ArrayList<>(plan.parts(Part.Role.ACTION));
    List<Successor> allowed = new ArrayList<>();
    for (int i = 0; i < actions.size() && allowed.isEmpty(); i++) {
      Collections.swap(actions, i, random.nextInt(i, actions.size()));
      stepper.takeSteps(from, actions.get(i), (to, at) -> examine(from, to, at, allowed));
    }
    EvalEnvironment environment = stepper.producer.context.environment();
    if (!allowed.isEmpty()) {
      take(from, allowed.get(random.nextInt(allowed.size())));
    } else if (plan.checksDeadlock() && stepper.steps.size == 0 && !environment.hasLeftOutSteps()) {
      var finding = new Finding(Outcome.DEADLOCK, "Deadlock", "", false);
      end(new Violation(finding, from, null, null, null));
    } else {
      end(lassos == null ? null : lassos.find());
    }
  }

  private void examine(ReachedState from, ReachedState to, int at, List<Successor> allowed) {
    EvalContext context = stepper.producer.context;
    externals.counters.generated += context.weight();
    var successor = new Successor(to, at, context.action(), new ArrayList<>(), new ArrayList<>());
    deferTo(successor.ofState());
    stepper.inSuccessor(
        to,
        at,
        () -> {
          stepper.invariants.require(to, violations);
          return true;
        });
    deferTo(successor.ofStep());
    stepper.onStep(from, at);
    stepper.actionProperties.require(to, violations);
    deferTo(successor.ofState());
    if (stepper.inSuccessor(to, at, () -> stepper.constraints.hold(to))) {
      deferTo(successor.ofStep());
      stepper.onStep(from, at);
      if (stepper.actionConstraints.hold(to)) {
        allowed.add(successor);
      }
    }
  }

  private void deferTo(List<Evaluable> deferred) {
    stepper.checker.context.deferred = deferred;
  }

  private void take(ReachedState from, Successor successor) {
    ReachedState to = successor.to();
    EvalContext context = stepper.checker.context;
    deferTo(new ArrayList<>());
    try {
      for (Evaluable deferred : successor.ofState()) {
        stepper.inSuccessor(to, successor.at(), () -> context.evaluate(deferred) != null);
      }
      stepper.onStep(from, successor.at());
      successor.ofStep().forEach(context::evaluateOnStep);
    } catch (EvalError | StackOverflowError e) {
      throw SerialRules.error(plan, e, plan.parts(Part.Role.ACTION).get(0), to, to.action, true);
    }
    if (lassos != null) {
      lassos.addStep(from, successor.at());
    }
    coverage.steps[successor.action()]++;
    steps++;
    squaredSteps += 2L * from.depth - 1;
    deepest = Math.max(deepest, to.depth);
    arrive(to);
  }

  private void trimTables() {
    if (stepper.producer.table.bytes() + stepper.checker.table.bytes() > 2 * tableBytes) {
      stepper.producer.clearTable();
      stepper.checker.clearTable();
      stepper.clearRules();
      if (lassos != null) {
        lassos.clear();
      }
    }
  }

  @Override
  public boolean hasFailed() {
    return violation != null;
  }

  @Override
  public Sample take() {
    List<Coverage.ReachedGoal> goals = new ArrayList<>();
    reached.forEach(
        (goal, at) -> goals.add(new Coverage.ReachedGoal(goal, at.state().depth, at.behaviour())));
    Coverage noted = coverage.take();
    var all = new Coverage(noted.uses(), noted.clashes(), goals, StateGraph.NONE, List.of());
    long generated = externals.counters.generated - generatedBefore;
    var sample = new Sample(behaviours, steps, squaredSteps, generated, deepest, all);
    generatedBefore += generated;
    behaviours = 0;
    steps = 0;
    squaredSteps = 0;
    deepest = 0;
    return sample;
  }

  /** Returns what the last behaviour has failed with. */
  Violation violation() {
    return Objects.requireNonNull(violation);
  }

  ReachedState pathTo(String goal) {
    return Objects.requireNonNull(reached.get(goal)).state();
  }
}
