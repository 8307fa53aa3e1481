package fathom.tla.serial;

import fathom.model.Finding;
import fathom.model.Liveness;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.external.ReachedState;
import fathom.tla.replay.ConcreteLasso;
import fathom.tla.replay.LabelledSteps.LabelledStep;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.temporal.SmallGraph;
import fathom.tla.temporal.SmallGraph.Edge;
import fathom.tla.value.EvalError;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The labelled graph of a serial search. As in TLC, a state's temporal atoms are evaluated once its
 * successors are in the queue. Trace specs rely on that to ask whether the queue is empty.
 */
final class SerialGraph {
  /** Each check goes through the whole graph, so only so many come before the last. */
  private static final int MAX_EARLY_CHECKS = 16;

  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final EdgeLabeller labeller;
  private final boolean hasImpureAtoms;
  private final List<ReachedState> states = new ArrayList<>();
  private final List<Long> initial = new ArrayList<>();

  /** By the number of their source. The first of each list is for stuttering. */
  private final List<List<Edge>> edges = new ArrayList<>();

  /** The actions of those edges that are not the one by which their target was found. */
  private final IdentityHashMap<Edge, String> actions = new IdentityHashMap<>();

  private final Map<LongBuffer, long[]> labels = new HashMap<>();
  private final Set<LongBuffer> stateLabels = new HashSet<>();

  /** A step that the constraints allow: its position among the state's steps, and its target. */
  record Successor(int at, int target, String action) {}

  SerialGraph(ExplorationPlan plan, StateCursor cursor, long memoBytes) {
    this.plan = plan;
    this.cursor = cursor;
    labeller = new EdgeLabeller(plan, cursor, memoBytes, true);
    hasImpureAtoms =
        plan.spec().temporal().atoms().stream()
            .anyMatch(atom -> atom.part().role() == Part.Role.STATE_ATOM && !atom.part().isPure());
  }

  void add(ReachedState state) {
    states.add(state);
    edges.add(List.of());
    if (state.parent == null) {
      initial.add((long) state.number);
    }
  }

  /**
   * Adds the edges from the cursor's state.
   *
   * @return whether to look for a violation now. TLC stops as soon as an atom about the search
   *     breaks a property for good, which can only begin with a label that no state had before.
   */
  boolean addEdges(ReachedState from, IntList steps, List<Successor> successors) {
    List<Edge> leaving = new ArrayList<>(successors.size() + 1);
    try {
      labeller.enter(steps);
      leaving.add(new Edge(from.number, from.number, shared(labeller.ofStuttering())));
      for (Successor successor : successors) {
        cursor.hashStep(steps.items, successor.at());
        if (!cursor.isStuttering()) {
          long[] label = shared(labeller.ofStep(steps.items, successor.at()));
          leaving.add(new Edge(from.number, successor.target(), label));
          if (!states.get(successor.target()).action.equals(successor.action())) {
            actions.put(leaving.get(leaving.size() - 1), successor.action());
          }
        }
      }
    } catch (EvalError | StackOverflowError e) {
      throw SerialRules.error(plan, e, Objects.requireNonNull(labeller.running()), from, "", false);
    }
    edges.set(from.number, List.copyOf(leaving));
    return hasImpureAtoms
        && stateLabels.size() < MAX_EARLY_CHECKS
        && stateLabels.add(LongBuffer.wrap(leaving.get(0).label()));
  }

  private long[] shared(long[] label) {
    long[] known = labels.get(LongBuffer.wrap(label));
    if (known == null) {
      known = label.clone();
      labels.put(LongBuffer.wrap(known), known);
    }
    return known;
  }

  /** Reports the fair behaviours among the expanded states that break properties. */
  void reportViolations(Violations violations) {
    for (Liveness.Pattern pattern : plan.spec().temporal().liveness().violations()) {
      Finding finding = pattern.finding();
      SmallGraph.Lasso lasso = violations.has(finding.name()) ? null : find(pattern);
      if (lasso != null) {
        ReachedState last = states.get((int) lasso.edges().get(lasso.edges().size() - 1).from());
        violations.report(new Violation(finding, last, null, null, concrete(lasso)));
      }
    }
  }

  /** Whether the constraints have left no fair behaviour. */
  boolean lacksFairBehaviour() {
    Liveness liveness = plan.spec().temporal().liveness();
    List<Liveness.Pattern> fair =
        liveness.patterns().subList(liveness.violations().size(), liveness.patterns().size());
    return !fair.isEmpty() && fair.stream().allMatch(pattern -> find(pattern) == null);
  }

  private SmallGraph.@Nullable Lasso find(Liveness.Pattern pattern) {
    return SmallGraph.find(initial, state -> edges.get((int) state), pattern);
  }

  private ConcreteLasso concrete(SmallGraph.Lasso lasso) {
    List<LabelledStep> steps = new ArrayList<>();
    for (Edge edge : lasso.edges()) {
      ReachedState to = states.get((int) edge.to());
      var reached = new TraceState(actions.getOrDefault(edge, to.action), to.state);
      boolean isStuttering = edge == edges.get((int) edge.from()).get(0);
      steps.add(new LabelledStep(reached, edge.to(), edge.label(), isStuttering));
    }
    ReachedState first = states.get((int) lasso.edges().get(0).from());
    var start = new TraceState(first.action, first.state);
    return new ConcreteLasso(start, steps, lasso.loop()).normalized();
  }

  /** Drops all that depends on the ids of the cursor's table. */
  void clear() {
    labeller.clear();
  }
}
