package fathom.tla.simulate;

import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.tla.TlaModel;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.step.ExplorationPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The random behaviours of a compiled spec. They know no symmetry and no view. */
public final class TlaSimulator implements Simulator {
  private static final long RETRACE_BUDGET_BYTES = 32L << 20;

  private final TlaModel model;
  private final CompiledSpec compiled;
  private final int maxDepth;
  private @Nullable InitialStateSampler starts;

  public TlaSimulator(TlaModel model, CompiledSpec compiled, int maxDepth) {
    this.model = model;
    this.compiled = compiled;
    this.maxDepth = maxDepth;
  }

  @Override
  public Model.Description description() {
    Model.Description whole = model.description();
    List<String> warnings = new ArrayList<>();
    if (!compiled.parts(Part.Role.POSTCONDITION).isEmpty()) {
      warnings.add("The postcondition is not checked: that needs a whole space.");
    }
    warnings.addAll(whole.warnings());
    return new Model.Description(
        whole.constants(),
        whole.invariants(),
        whole.properties(),
        whole.constraints(),
        List.of(),
        whole.checksDeadlock(),
        warnings,
        whole.actions(),
        whole.goals(),
        whole.liveness(),
        whole.assumesFairness(),
        whole.mayDraw(),
        whole.digest());
  }

  private synchronized InitialStateSampler starts() {
    if (starts == null) {
      starts = new InitialStateSampler(model.plan());
    }
    return starts;
  }

  @Override
  public Walker newWalker(long budgetBytes) {
    ExplorationPlan plan = model.plan();
    return new TlaWalker(plan, starts(), maxDepth, new SimulationStepper(plan, budgetBytes));
  }

  @Override
  public Retraced retrace(long behaviour, @Nullable String goal) {
    ExplorationPlan plan = model.plan();
    int index = plan.parts(Part.Role.GOAL).stream().map(Part::name).toList().indexOf("" + goal);
    int wanted = goal == null ? -1 : index;
    SimulationStepper stepper = muted(plan);
    var walker = new TlaWalker(plan, starts(), maxDepth, stepper);
    Counterexample found = walker.record(behaviour, wanted);
    WalkedLasso lasso = goal == null ? walker.lasso() : null;
    if (lasso != null) {
      return lasso.confirm(plan, model.story());
    }
    Counterexample shortest = new TraceShortener(stepper, found, wanted).run(starts().kept());
    List<TraceBuilder.Visit> visits = confirm(shortest, plan, wanted);
    StepInspector.Fault fault = shortest.fault();
    if (fault == null) {
      var finding = new Finding(Outcome.REACH, Objects.requireNonNull(goal), "", false);
      return new Retraced(finding, tell(visits, null, null), found.length());
    }
    if (fault.state() != null) {
      visits.add(new TraceBuilder.Visit(fault.finding().action(), fault.state(), shortest.luck()));
    }
    return new Retraced(
        fault.finding(), tell(visits, fault.finding(), fault.problem()), found.length());
  }

  private Trace tell(
      List<TraceBuilder.Visit> visits, @Nullable Finding finding, @Nullable Problem problem) {
    try {
      return model.story().tell(visits, finding, problem);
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
   * Replays a way with the inspector, which has no memo, and returns its states. The first came
   * from the inspector in the first place.
   */
  private static List<TraceBuilder.Visit> confirm(
      Counterexample claim, ExplorationPlan plan, int goal) {
    List<TraceBuilder.Visit> visits = new ArrayList<>();
    WalkedPath last = claim.way();
    if (last == null) {
      return visits;
    }
    SimulationStepper stepper = muted(plan);
    for (WalkedPath way : last.prefixes()) {
      String action =
          visits.isEmpty()
              ? plan.parts(Part.Role.INITIAL_PREDICATE).get(0).name()
              : stepper.parts[way.part()].name();
      stepper.vary(way.luck());
      if (!visits.isEmpty() && !leadsTo(stepper, action, way)) {
        throw new IllegalStateException("the model does not take step " + visits.size());
      }
      stepper.load(way.state(), way.depth());
      visits.add(new TraceBuilder.Visit(action, way.state(), way.luck()));
    }
    stepper.vary(claim.luck());
    StepInspector.Fault fault = claim.fault();
    boolean endsSo =
        fault == null
            ? stepper.cursor.holds(plan.parts(Part.Role.GOAL).get(goal))
            : stepper.faults().stream().anyMatch(met -> isSame(met, fault));
    if (!endsSo) {
      throw new IllegalStateException("the shortened trace does not end as the behaviour did");
    }
    return visits;
  }

  private static boolean isSame(StepInspector.Fault one, StepInspector.Fault other) {
    return one.finding().equals(other.finding()) && Arrays.equals(one.state(), other.state());
  }

  private static boolean leadsTo(SimulationStepper stepper, String wanted, WalkedPath way) {
    boolean[] isFound = {false};
    stepper.inspector.successors(
        new StepInspector.Listener() {
          @Override
          public void state(String action, long high, int low, long rank) {
            isFound[0] |=
                high == way.fingerprint()
                    && action.equals(wanted)
                    && Arrays.equals(stepper.cursor.values(), way.state());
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
