package fathom.tla.simulate;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.tla.compile.part.Part;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.reduce.Reduction;
import fathom.tla.replay.ConcreteLasso;
import fathom.tla.replay.LabelledSteps;
import fathom.tla.replay.LabelledSteps.LabelledStep;
import fathom.tla.replay.LassoReplay;
import fathom.tla.step.ExplorationPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lasso among the steps of a random behaviour.
 *
 * @param path the path to each state of the behaviour
 * @param lastSalt what the random choices in its last state follow from
 */
record WalkedLasso(List<WalkedPath> path, long lastSalt, WalkedGraph.Violation violation) {
  /** Takes its steps again with no memo, and evaluates the fairness and the property on them. */
  Simulator.Retraced confirm(ExplorationPlan plan, TraceBuilder traces) {
    var finding = new Finding(Outcome.LIVENESS, violation.property(), "", false);
    Trace trace = LassoReplay.confirm(plan, traces, follow(plan), violation.property(), false);
    return new Simulator.Retraced(finding, trace, path.size());
  }

  private @Nullable ConcreteLasso follow(ExplorationPlan plan) {
    LabelledSteps model = new LabelledSteps(plan, Reduction.None::new);
    String initial = plan.parts(Part.Role.INITIAL_PREDICATE).get(0).name();
    var start = new TraceState(initial, path.get(0).state(), path.get(0).salt());
    List<LabelledStep> steps = new ArrayList<>();
    TraceState at = start;
    int depth = 1;
    for (WalkedGraph.Step step : violation.steps()) {
      int next = step.from() + 1;
      WalkedPath target = path.get(step.isStuttering() ? step.from() : next);
      model.vary(next < path.size() ? path.get(next).salt() : lastSalt);
      LabelledStep taken = model.stepTo(at.state(), depth, target.state(), target.fingerprint());
      if (taken == null) {
        return null;
      }
      steps.add(taken);
      at = taken.to();
      depth += step.isStuttering() ? 0 : 1;
    }
    return new ConcreteLasso(start, steps, violation.loop()).normalized();
  }
}
