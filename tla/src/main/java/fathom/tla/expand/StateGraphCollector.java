package fathom.tla.expand;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.StateGraph;
import fathom.tla.compile.part.Part;
import fathom.tla.reduce.Reduction;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One explorer's share of a {@link StateGraph}. It grows with that graph, not with the state space.
 */
final class StateGraphCollector {
  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final Part projection;

  /** Whether the nodes are the states themselves. */
  private final boolean isWhole;

  private final Map<Long, Integer> depths = new HashMap<>();
  private final Set<StateGraph.Arrow> known = new HashSet<>();
  private final List<StateGraph.Node> nodes = new ArrayList<>();
  private final List<StateGraph.Arrow> arrows = new ArrayList<>();
  private long current;

  StateGraphCollector(
      ExplorationPlan plan, StateCursor cursor, Reduction reduction, Part projection) {
    this.plan = plan;
    this.cursor = cursor;
    this.reduction = reduction;
    this.projection = projection;
    isWhole = projection.name().isEmpty();
  }

  /** Adds the current state. */
  void visit() {
    if (isWhole) {
      reduction.ofState();
    }
    current = addNode();
  }

  /** Adds a step from it, whose fingerprint the reduction has just worked out. */
  void step(int[] steps, int at) {
    long target = reduction.high;
    if (!isWhole) {
      cursor.enter(steps, at);
      target = addNode();
      cursor.leave();
    }
    // Nearly every action has steps that a projection does not see.
    if (isWhole || target != current) {
      String action = plan.spec().labels().get(steps[at + StateCursor.ACTION]).name();
      var arrow = new StateGraph.Arrow(current, action, target);
      if (known.add(arrow)) {
        arrows.add(arrow);
      }
    }
  }

  private long addNode() {
    try {
      Value value = isWhole ? BoolValue.TRUE : cursor.context.evaluate(projection.code());
      long id = isWhole ? reduction.high : value.high();
      if (cursor.depth < depths.getOrDefault(id, Integer.MAX_VALUE)) {
        depths.put(id, cursor.depth);
        if (depths.size() > StateGraph.MAX_NODES) {
          throw new SpecException(Outcome.UNSUPPORTED, StateGraph.tooLarge());
        }
        nodes.add(new StateGraph.Node(id, isWhole ? state() : value.toString(), cursor.depth));
      }
      return id;
    } catch (EvalError | StackOverflowError e) {
      throw new SpecException(Outcome.SPEC_ERROR, plan.errors().of(e, projection));
    }
  }

  private String state() {
    List<String> lines = new ArrayList<>();
    for (Value value : cursor.values()) {
      lines.add(plan.spec().runtime().variables().get(lines.size()) + " = " + value);
    }
    return String.join("\n", lines.stream().sorted().toList());
  }

  /** Returns what was added since the last call. */
  StateGraph take() {
    var graph = new StateGraph(List.copyOf(nodes), List.copyOf(arrows));
    nodes.clear();
    arrows.clear();
    return graph;
  }
}
