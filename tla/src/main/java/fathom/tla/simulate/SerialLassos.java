package fathom.tla.simulate;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.external.ReachedState;
import fathom.tla.replay.ConcreteLasso;
import fathom.tla.replay.LabelledSteps.LabelledStep;
import fathom.tla.serial.SerialRules;
import fathom.tla.serial.SerialStepper;
import fathom.tla.serial.Violation;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.value.EvalError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks for lassos in the behaviours of a {@link SerialWalker}. It keeps each label, since a
 * register may have another value by the time that a lasso is found.
 */
final class SerialLassos {
  private final ExplorationPlan plan;
  private final SerialStepper stepper;
  private final EdgeLabeller labeller;
  private final WalkedGraph graph;
  private final List<Visit> visits = new ArrayList<>();
  private final List<long[]> stepLabels = new ArrayList<>();

  private record Visit(ReachedState state, long fingerprint, long[] stuttering) {
    TraceState traced() {
      return new TraceState(state.action, state.state);
    }
  }

  SerialLassos(ExplorationPlan plan, SerialStepper stepper, long memoBytes) {
    this.plan = plan;
    this.stepper = stepper;
    labeller = new EdgeLabeller(plan, stepper.checker, memoBytes, false);
    graph = new WalkedGraph(plan.spec().temporal().liveness().violations());
  }

  /** Takes the checker's state, and looks for a lasso if that ends the behaviour or a window. */
  @Nullable Violation arrive(ReachedState state, boolean isLast) {
    if (state.parent == null) {
      graph.clear();
      visits.clear();
      stepLabels.clear();
    }
    long[] stuttering =
        label(
            state,
            () -> {
              labeller.enter(stepper.steps);
              return labeller.ofStuttering();
            });
    visits.add(new Visit(state, stepper.checker.high, stuttering));
    graph.addStuttering(stepper.checker, stuttering);
    Violation found = isLast || graph.isFull() ? find() : null;
    if (graph.isFull()) {
      graph.nextWindow();
      graph.addStuttering(stepper.checker, stuttering);
    }
    return found;
  }

  /** Takes a step from the checker's state. */
  void addStep(ReachedState from, int at) {
    stepper.checker.hashStep(stepper.steps.items, at);
    long[] label = label(from, () -> labeller.ofStep(stepper.steps.items, at));
    stepLabels.add(label);
    graph.addStep(stepper.checker, label);
  }

  private long[] label(ReachedState state, Supplier<long[]> labelling) {
    try {
      return labelling.get().clone();
    } catch (EvalError | StackOverflowError e) {
      throw SerialRules.error(
          plan, e, Objects.requireNonNull(labeller.running()), state, "", false);
    }
  }

  @Nullable Violation find() {
    WalkedGraph.Violation found = graph.findViolation();
    if (found == null) {
      return null;
    }
    List<LabelledStep> steps = new ArrayList<>();
    for (WalkedGraph.Step step : found.steps()) {
      Visit from = visits.get(step.from());
      Visit to = step.isStuttering() ? from : visits.get(step.from() + 1);
      long[] label = step.isStuttering() ? from.stuttering() : stepLabels.get(step.from());
      boolean stutters = to.fingerprint() == from.fingerprint();
      steps.add(new LabelledStep(to.traced(), to.fingerprint(), label, stutters));
    }
    return new Violation(
        new Finding(Outcome.LIVENESS, found.property(), "", false),
        visits.get(visits.size() - 1).state(),
        null,
        null,
        new ConcreteLasso(visits.get(0).traced(), steps, found.loop()).normalized());
  }

  /** Drops all that depends on the ids of the checker's table. */
  void clear() {
    labeller.clear();
  }
}
