package fathom.tla.replay;

import fathom.model.Trace;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lists the states of a model and the steps between them, in the order of single-threaded TLC. It
 * checks no rule, and ends at an error. It holds every fingerprint, and the queue, in memory.
 */
public final class StateSpaceListing implements StepInspector.Listener {
  private static final long TABLE_BYTES = 32L << 20;

  private final TraceBuilder traces;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;
  private final Listener listener;
  private final long maxStates;
  private final Set<Long> seen = new HashSet<>();
  private final Deque<Queued> queue = new ArrayDeque<>();

  /** The names, with arguments, of the current state's steps that have not been listed yet. */
  private final Map<Target, Deque<String>> signatures = new HashMap<>();

  private long current;

  /** The depth of the current state; 0 among the initial states. */
  private int depth;

  private boolean hasFailed;

  /** Takes what is listed. A state is known by its fingerprint. */
  public interface Listener {
    /**
     * Takes a new state, after the step that found it.
     *
     * @param shown the fields of the alias, or else the variables; empty unless it takes steps
     */
    void state(long id, int depth, Map<String, Value> variables, Map<String, Value> shown);

    /** Whether it wants the steps, whose names cost a second run of each action. */
    default boolean takesSteps() {
      return false;
    }

    /** Takes a step, with its {@link Trace.Step#signature}. */
    default void step(long from, long to, String action, String signature) {}
  }

  private record Queued(long id, int depth, Value[] state) {}

  private record Target(String action, List<Value> state) {}

  public StateSpaceListing(
      ExplorationPlan plan, TraceBuilder traces, long maxStates, Listener listener) {
    this.traces = traces;
    this.maxStates = maxStates;
    this.listener = listener;
    cursor = StateCursor.muted(plan);
    reduction = Reductions.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
  }

  /** Expands the states above a depth, and returns how many states it has listed. */
  public long run(int maxDepth) {
    inspector.initialStates(this, () -> true);
    while (!hasEnded() && !queue.isEmpty() && queue.element().depth() < maxDepth) {
      Queued next = queue.remove();
      current = next.id();
      depth = next.depth();
      signatures.clear();
      if (listener.takesSteps()) {
        traces.forEachMove(next.state(), depth, this::noteSignature);
      }
      makeRoom();
      cursor.load(next.state(), depth);
      inspector.successors(this, false);
    }
    return seen.size();
  }

  private void noteSignature(String action, Trace.Move move, Value[] successor) {
    signatures
        .computeIfAbsent(new Target(action, List.of(successor)), target -> new ArrayDeque<>())
        .add(move.signature(action));
  }

  private boolean hasEnded() {
    return hasFailed || seen.size() >= maxStates;
  }

  @Override
  public void state(String action, long high, int low, long rank) {
    if (hasEnded()) {
      return;
    }
    Value[] state = cursor.values();
    if (depth > 0 && listener.takesSteps()) {
      Deque<String> known = signatures.get(new Target(action, List.of(state)));
      listener.step(
          current, high, action, known == null || known.isEmpty() ? action : known.remove());
    }
    if (seen.add(high)) {
      queue.add(new Queued(high, depth + 1, state));
      Map<String, Value> shown = listener.takesSteps() ? traces.shown(state, depth + 1) : Map.of();
      listener.state(high, depth + 1, traces.named(state), shown);
    }
    if (depth == 0) {
      makeRoom();
    }
  }

  @Override
  public void makeRoom() {
    reduction.trim(TABLE_BYTES);
  }

  @Override
  public void fault(StepInspector.Fault fault) {
    hasFailed |= fault.finding().rule() == null;
  }
}
