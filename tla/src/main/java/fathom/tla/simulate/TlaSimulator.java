package fathom.tla.simulate;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.step.ExplorationPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The random behaviours of a compiled spec. They ignore any symmetry or view. */
public final class TlaSimulator implements Simulator {
  private static final long RETRACE_BUDGET_BYTES = 32L << 20;

  private final Supplier<ExplorationPlan> lazyPlan;
  private final Supplier<TraceBuilder> lazyTraces;
  private final int maxDepth;
  private @Nullable InitialStateSampler initialStates;

  /** It asks for the plan only once it runs, by when the assumptions have been checked. */
  public TlaSimulator(
      Supplier<ExplorationPlan> lazyPlan, Supplier<TraceBuilder> lazyTraces, int maxDepth) {
    this.lazyPlan = lazyPlan;
    this.lazyTraces = lazyTraces;
    this.maxDepth = maxDepth;
  }

  private synchronized InitialStateSampler initialStates() {
    if (initialStates == null) {
      initialStates = new InitialStateSampler(lazyPlan.get());
    }
    return initialStates;
  }

  @Override
  public Walker newWalker(long budgetBytes) {
    ExplorationPlan plan = lazyPlan.get();
    return new TlaWalker(plan, initialStates(), maxDepth, new SimulationStepper(plan, budgetBytes));
  }

  @Override
  public boolean hasExited() {
    return lazyPlan.get().spec().runtime().externals().exits;
  }

  @Override
  public Retraced retrace(long behaviour, @Nullable String goal) {
    ExplorationPlan plan = lazyPlan.get();
    int index = plan.parts(Part.Role.GOAL).stream().map(Part::name).toList().indexOf("" + goal);
    int wanted = goal == null ? -1 : index;
    SimulationStepper stepper = muted(plan);
    var walker = new TlaWalker(plan, initialStates(), maxDepth, stepper);
    Counterexample found = walker.record(behaviour, wanted);
    WalkedLasso lasso = goal == null ? walker.lasso() : null;
    if (lasso != null) {
      return lasso.confirm(plan, lazyTraces.get());
    }
    Counterexample shortest =
        new TraceShortener(stepper, found, wanted).run(initialStates().kept());
    List<TraceState> states = confirm(shortest, plan, wanted);
    StepInspector.Fault fault = shortest.fault();
    if (fault == null) {
      var finding = new Finding(Outcome.REACH, Objects.requireNonNull(goal), "", false);
      return new Retraced(finding, toTrace(states, null, null), found.length());
    }
    if (fault.state() != null) {
      states.add(new TraceState(fault.finding().action(), fault.state(), shortest.salt()));
    }
    return new Retraced(
        fault.finding(), toTrace(states, fault.finding(), fault.problem()), found.length());
  }

  /** Returns each behaviour in full, by its number, for one thread. */
  public LongFunction<Trace> behaviours() {
    ExplorationPlan plan = lazyPlan.get();
    SimulationStepper stepper = muted(plan);
    var walker = new TlaWalker(plan, initialStates(), maxDepth, stepper);
    return behaviour ->
        lazyTraces
            .get()
            .toTrace(
                walker.walk(behaviour).stream()
                    .map(
                        path ->
                            new TraceState(
                                actionOf(path, plan, stepper), path.state(), path.salt()))
                    .toList(),
                null,
                null);
  }

  private static String actionOf(WalkedPath path, ExplorationPlan plan, SimulationStepper stepper) {
    return path.before() == null
        ? plan.parts(Part.Role.INITIAL_PREDICATE).get(0).name()
        : stepper.parts[path.part()].name();
  }

  private Trace toTrace(
      List<TraceState> states, @Nullable Finding finding, @Nullable Problem problem) {
    try {
      return lazyTraces.get().toTrace(states, finding, problem);
    } catch (OutOfMemoryError e) {
      return Trace.outOfMemory();
    }
  }

  private static SimulationStepper muted(ExplorationPlan plan) {
    var stepper = new SimulationStepper(plan, RETRACE_BUDGET_BYTES);
    stepper.cursor.context.environment().mute(true);
    return stepper;
  }

  /**
   * Replays a path with the inspector, which has no memo, and returns its states. The initial state
   * needs no replay, since the inspector generated it.
   */
  private static List<TraceState> confirm(Counterexample claim, ExplorationPlan plan, int goal) {
    List<TraceState> states = new ArrayList<>();
    WalkedPath last = claim.path();
    if (last == null) {
      return states;
    }
    SimulationStepper stepper = muted(plan);
    for (WalkedPath path : last.prefixes()) {
      String action = actionOf(path, plan, stepper);
      stepper.vary(path.salt());
      if (!states.isEmpty() && !leadsTo(stepper, action, path)) {
        throw new IllegalStateException("the model does not take step " + states.size());
      }
      stepper.load(path.state(), path.depth());
      states.add(new TraceState(action, path.state(), path.salt()));
    }
    stepper.vary(claim.salt());
    StepInspector.Fault fault = claim.fault();
    boolean endsAsBefore =
        fault == null
            ? stepper.cursor.holds(plan.parts(Part.Role.GOAL).get(goal))
            : stepper.faults().stream().anyMatch(met -> isSame(met, fault));
    if (!endsAsBefore) {
      throw new IllegalStateException("the shortened trace does not end as the behaviour did");
    }
    return states;
  }

  private static boolean isSame(StepInspector.Fault one, StepInspector.Fault other) {
    return one.finding().equals(other.finding()) && Arrays.equals(one.state(), other.state());
  }

  private static boolean leadsTo(SimulationStepper stepper, String wanted, WalkedPath path) {
    boolean[] isFound = {false};
    stepper.inspector.successors(
        new StepInspector.Listener() {
          @Override
          public void state(String action, long high, int low, long rank) {
            isFound[0] |=
                high == path.fingerprint()
                    && action.equals(wanted)
                    && Arrays.equals(stepper.cursor.values(), path.state());
          }

          @Override
          public void fault(StepInspector.Fault elsewhere) {
            // What another step from this state breaks has no bearing on this one.
          }
        },
        false);
    return isFound[0];
  }
}
