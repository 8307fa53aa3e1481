package fathom.tla.simulate;

import fathom.model.Coverage;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.model.StateGraph;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.CoverageCollector;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.expand.StepInspector;
import fathom.tla.reduce.Reduction;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import fathom.tla.value.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs random behaviours. A step tries the parts of the next-state relation in a random order, up
 * to the first that has a successor within the constraints, and takes one of those at random. With
 * a liveness property, the behaviour's {@link WalkedGraph} is searched when it ends.
 */
final class TlaWalker implements Simulator.Walker {
  private static final int COSTLY_SCREEN_INTS = 512;
  private static final int UNSCREENED_STEPS = 1024;
  private static final int MANY_TRIES = 32;

  private final ExplorationPlan plan;
  private final InitialStateSampler initialStates;
  private final int maxDepth;
  private final SimulationStepper stepper;
  private final StateCursor cursor;
  private final CoverageCollector coverageCollector;
  private final FeistelShuffle shuffle;
  private final long[] order;
  private final List<Part> goals;
  private final Coverage.@Nullable ReachedGoal[] reached;
  private final WalkedGraph graph;

  private long number;
  private long key;
  private long draws;
  private long salt;
  private int unscreenedSteps;
  private boolean hasSteps;
  private boolean hasEnded = true;
  private boolean hasFailed;
  private StepInspector.@Nullable Fault initialFault;
  private WalkedGraph.@Nullable Violation violation;

  /** The behaviour so far, if it is being recorded. */
  private @Nullable WalkedPath path;

  private long behaviours;
  private long steps;
  private long squaredSteps;
  private int deepest;

  TlaWalker(
      ExplorationPlan plan,
      InitialStateSampler initialStates,
      int maxDepth,
      SimulationStepper stepper) {
    this.plan = plan;
    this.initialStates = initialStates;
    this.maxDepth = maxDepth;
    this.stepper = stepper;
    cursor = stepper.cursor;
    coverageCollector = new CoverageCollector(plan, cursor, new Reduction.None(cursor), 0);
    shuffle = new FeistelShuffle(stepper.parts.length);
    order = new long[stepper.parts.length];
    goals = plan.parts(Part.Role.GOAL);
    reached = new Coverage.ReachedGoal[goals.size()];
    graph = new WalkedGraph(plan.spec().temporal().liveness().violations());
  }

  @Override
  public void start(long behaviour) {
    if (initialStates.isEmpty()) {
      return;
    }
    number = behaviour;
    plan.spec().runtime().externals().behaviour.set(behaviour);
    key = Hashes.lowTerm(plan.spec().runtime().seed(), behaviour);
    draws = 0;
    violation = null;
    graph.clear();
    behaviours++;
    coverageCollector.steps[0]++;
    stepper.generated++;
    deepest = Math.max(deepest, 1);
    nextSalt();
    initialFault = initialStates.draw(stepper, salt);
    hasFailed = initialFault != null;
    hasEnded = hasFailed;
    if (!hasFailed) {
      arrive();
    }
  }

  @Override
  public boolean advance(int most) {
    for (int left = most; left > 0 && !hasEnded; left--) {
      step();
    }
    return hasEnded;
  }

  /** With or without screening, the parts are tried in one order, so the same step is found. */
  private void step() {
    nextSalt();
    if (stepper.labeller != null && !labelState(stepper.labeller)) {
      return;
    }
    hasSteps = false;
    if (!(unscreenedSteps > 0 ? tryAll() : tryCandidates())) {
      end(stepper.rules.isDeadlock(hasSteps) || breaksLiveness());
    }
  }

  /** Adds the current state to the graph, or ends the behaviour at an error in a temporal atom. */
  private boolean labelState(EdgeLabeller labeller) {
    try {
      labeller.enter(stepper.steps);
      graph.addStuttering(cursor, labeller.ofStuttering());
      return true;
    } catch (EvalError | StackOverflowError e) {
      end(true);
      return false;
    }
  }

  /** Does the same for a step from the current state. */
  private boolean labelStep(EdgeLabeller labeller, int at) {
    try {
      cursor.hashStep(stepper.steps.items, at);
      graph.addStep(cursor, labeller.ofStep(stepper.steps.items, at));
      return true;
    } catch (EvalError | StackOverflowError e) {
      end(true);
      return false;
    }
  }

  private boolean breaksLiveness() {
    violation = stepper.labeller == null ? null : graph.findViolation();
    return violation != null;
  }

  /**
   * Tries only the parts that the memo cannot rule out. That suits a spec with few enabled parts.
   */
  private boolean tryCandidates() {
    if (stepper.screen() > COSTLY_SCREEN_INTS) {
      unscreenedSteps = UNSCREENED_STEPS;
    }
    int count = stepper.candidates.size;
    for (int i = 0; i < count; i++) {
      int part = stepper.candidates.items[i];
      order[i] = (long) shuffle.placeOf(part, salt) << 32 | part;
    }
    Arrays.sort(order, 0, count);
    for (int i = 0; i < count; i++) {
      if (takeOrFail((int) order[i], stepper.tryCandidate((int) order[i]))) {
        return true;
      }
    }
    return false;
  }

  /** Tries every part. That suits a spec with so many enabled that the first few tries find one. */
  private boolean tryAll() {
    unscreenedSteps--;
    for (int place = 0, tries = 0; place < shuffle.places(); place++) {
      int part = shuffle.itemAt(place, salt);
      if (part < order.length) {
        unscreenedSteps = ++tries > MANY_TRIES ? 0 : unscreenedSteps;
        if (takeOrFail(part, stepper.tryPart(part))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Takes a step of the part that was tried, or fails. Returns false if it does neither. */
  private boolean takeOrFail(int part, boolean keepsRules) {
    hasSteps |= stepper.steps.size > 0;
    if (!keepsRules) {
      end(true);
    } else if (stepper.allowed.size > 0) {
      take(part, stepper.allowed.items[below(stepper.allowed.size)]);
    } else {
      return false;
    }
    return true;
  }

  private void take(int part, int at) {
    if (stepper.labeller != null && !labelStep(stepper.labeller, at)) {
      return;
    }
    coverageCollector.steps[stepper.steps.items[at + StateCursor.ACTION]]++;
    steps++;
    squaredSteps += 2L * cursor.depth - 1;
    if (path != null) {
      path = stepper.extend(path, part, salt, at);
    }
    stepper.take(at);
    arrive();
  }

  private void arrive() {
    deepest = Math.max(deepest, cursor.depth);
    hasEnded = cursor.depth >= maxDepth;
    for (int goal = 0; goal < reached.length; goal++) {
      Coverage.ReachedGoal known = reached[goal];
      if ((known == null || known.depth() > cursor.depth) && stepper.reaches(goal)) {
        reached[goal] = new Coverage.ReachedGoal(goals.get(goal).name(), cursor.depth, number);
      }
    }
    EdgeLabeller labeller = stepper.labeller;
    if (labeller != null && (hasEnded || graph.isFull()) && labelState(labeller)) {
      if (breaksLiveness()) {
        end(true);
      } else if (!hasEnded) {
        graph.nextWindow();
      }
    }
  }

  private void end(boolean fails) {
    hasEnded = true;
    hasFailed = fails;
  }

  private void nextSalt() {
    salt = Hashes.highTerm(++draws, key);
    stepper.vary(salt);
  }

  private int below(int bound) {
    return (int) (((Hashes.highTerm(++draws, key) >>> 32) * bound) >>> 32);
  }

  @Override
  public boolean hasFailed() {
    return hasFailed;
  }

  @Override
  public Sample take() {
    List<Coverage.ReachedGoal> seen = new ArrayList<>();
    for (int goal = 0; goal < reached.length; goal++) {
      if (reached[goal] != null) {
        seen.add(reached[goal]);
        reached[goal] = null;
      }
    }
    Coverage noted = coverageCollector.take();
    var coverage = new Coverage(noted.uses(), noted.clashes(), seen, StateGraph.NONE, List.of());
    var sample = new Sample(behaviours, steps, squaredSteps, stepper.generated, deepest, coverage);
    behaviours = 0;
    steps = 0;
    squaredSteps = 0;
    stepper.generated = 0;
    deepest = 0;
    return sample;
  }

  /**
   * Runs a behaviour up to its fault, or up to a goal. If it breaks a liveness property instead,
   * the result has no fault, and {@link #lasso} says how.
   *
   * @param goal its index, or -1
   */
  Counterexample record(long behaviour, int goal) {
    start(behaviour);
    if (initialFault != null) {
      return new Counterexample(null, salt, initialFault);
    }
    path = WalkedPath.from(cursor, salt);
    while (!hasEnded && (goal < 0 || reached[goal] == null)) {
      step();
    }
    if (goal >= 0 ? reached[goal] != null : violation != null) {
      return new Counterexample(path, salt, null);
    }
    StepInspector.Fault fault =
        hasFailed ? stepper.faults().stream().min(Counterexample.SEARCH_ORDER).orElse(null) : null;
    if (goal >= 0 || fault == null) {
      throw new IllegalStateException("behaviour " + behaviour + " did not end as it did before");
    }
    return new Counterexample(path, salt, fault);
  }

  /** Runs a behaviour that breaks no rule, and returns the path to each of its states. */
  List<WalkedPath> walk(long behaviour) {
    start(behaviour);
    path = WalkedPath.from(cursor, salt);
    advance(Integer.MAX_VALUE);
    return Objects.requireNonNull(path).prefixes();
  }

  /** Returns the lasso with which the recorded behaviour breaks a liveness property, if it does. */
  @Nullable WalkedLasso lasso() {
    return violation == null
        ? null
        : new WalkedLasso(Objects.requireNonNull(path).prefixes(), salt, violation);
  }
}
