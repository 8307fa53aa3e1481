package fathom.tla.cover;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.compile.part.Part;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.syntax.Spec;
import fathom.tla.value.JsonText;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Behaviours that together take every step of a model's state graph, and begin in each of its
 * initial states. The graph is listed in memory, and an {@link EdgeCover} plans the way through it.
 *
 * <p>Under reductions a node is a class of states, and an edge an action between two classes. The
 * states that stand for the classes need not follow one another, so a trace is made by running the
 * spec along the planned edges. That needs the reductions to be proved.
 */
public final class TestTraces {
  /** The most steps of a graph, its initial states included. */
  public static final int MAX_STEPS = 200_000;

  /** The most states of all traces together. */
  public static final int MAX_TRACE_STATES = 5_000_000;

  /** A trace that is longer than this, and than ten ways to its state, goes on in another. */
  private static final int LONG_TRACE = 1000;

  /** Where a step leads after which a trace must end. It is a node only if there are such steps. */
  private static final int END = -1;

  private final Spec spec;
  private final NamedSteps model;
  private final boolean isReduced;

  /** Whether a state has the search's steps only at the depth at which the search has met it. */
  private final boolean readsDepth;

  /** For each node: the edge by which it was found, and its depth. */
  private final IntList origins = new IntList();

  private final IntList depths = new IntList();
  private final Map<Long, Integer> nodes = new HashMap<>();

  /** For each edge: its ends, and the step. The edges from the root are the initial states. */
  private final IntList tails = new IntList();

  private final IntList heads = new IntList();
  private final List<NamedSteps.Step> steps = new ArrayList<>();
  private final List<int[]> paths = new ArrayList<>();

  /** What tells the edges from one node apart. */
  private record EdgeKey(String label, long target) {}

  /**
   * Plans the traces of a model that has passed its check.
   *
   * @param isReduced whether the plan has reductions, which must all be proved
   * @param maxDepth the depth whose states are not expanded
   * @param checkStop is called for each state, and may end the work by throwing
   * @throws SpecException if the graph or the traces are past their limit
   */
  public TestTraces(
      Spec spec, ExplorationPlan plan, boolean isReduced, int maxDepth, Runnable checkStop) {
    this.spec = spec;
    this.isReduced = isReduced;
    ExplorationPlan whole = plan.onWholeStates();
    model = new NamedSteps(whole, new TraceBuilder(spec, whole));
    readsDepth =
        spec.names().contains("level")
            && plan.spec().parts().stream().anyMatch(TestTraces::mayReadDepth);
    origins.add(0);
    depths.add(0);
    Set<EdgeKey> known = new HashSet<>();
    model.initial(step -> addEdge(EdgeCover.ROOT, step, known));
    for (int node = 1; node < depths.size && depths.items[node] < maxDepth; node++) {
      checkStop.run();
      int tail = node;
      Set<EdgeKey> ofNode = new HashSet<>();
      model.from(stateOf(node), depths.items[node], step -> addEdge(tail, step, ofNode));
    }
    planPaths();
  }

  private static boolean mayReadDepth(Part part) {
    return !part.isPure() && part.role().bearsOnSearch();
  }

  /** Returns the refusal of a graph that has more than {@link #MAX_STEPS}. */
  public static SpecException tooLarge() {
    return refusal("a state graph of at most %,d steps, and this one has more", MAX_STEPS);
  }

  private static SpecException refusal(String limit, int amount) {
    return new SpecException(
        Outcome.UNSUPPORTED,
        new Problem(
            "--tests takes " + String.format(Locale.ROOT, limit, amount),
            null,
            List.of("Use smaller constants, a constraint, --max-depth or --reduce.")));
  }

  private List<Value> stateOf(int node) {
    return steps.get(origins.items[node]).state();
  }

  /** Under a symmetry, the arguments of an edge depend on the state that stands for its node. */
  private EdgeKey keyOf(NamedSteps.Step step) {
    return new EdgeKey(isReduced ? step.name() : step.call(), step.fingerprint());
  }

  private void addEdge(int tail, NamedSteps.Step step, Set<EdgeKey> known) {
    if (!known.add(keyOf(step))) {
      return;
    } else if (steps.size() == MAX_STEPS) {
      throw tooLarge();
    }
    int depth = depths.items[tail] + 1;
    int head = nodes.computeIfAbsent(step.fingerprint(), fingerprint -> depths.size);
    List<Value> state = step.state();
    if (head == depths.size) {
      origins.add(steps.size());
      depths.add(depth);
    } else if (state.equals(stateOf(head))) {
      state = stateOf(head);
    }
    tails.add(tail);
    heads.add(readsDepth && depths.items[head] != depth ? END : head);
    steps.add(new NamedSteps.Step(step.action(), step.move(), state, step.fingerprint()));
  }

  private void planPaths() {
    int count = depths.size;
    for (int edge = 0; edge < heads.size; edge++) {
      if (heads.items[edge] == END) {
        heads.items[edge] = depths.size;
        count = depths.size + 1;
      }
    }
    List<int[]> whole = EdgeCover.of(count, tails, heads, MAX_TRACE_STATES);
    if (whole == null) {
      throw refusal("traces of at most %,d states in all, and these need more", MAX_TRACE_STATES);
    }
    whole.forEach(this::addInPieces);
    paths.sort(Comparator.comparingInt(path -> path.length));
  }

  /** One trace can take all of a graph with cycles, but would be hard to read and to load. */
  private void addInPieces(int[] path) {
    int start = 0;
    for (int at = 1; at <= path.length; at++) {
      if (at == path.length
          || at - start >= LONG_TRACE + 10 * depths.items[tails.items[path[at]]]) {
        int[] lead = shortestWayTo(tails.items[path[start]]);
        paths.add(IntStream.concat(Arrays.stream(lead), Arrays.stream(path, start, at)).toArray());
        start = at;
      }
    }
  }

  private int[] shortestWayTo(int target) {
    int[] way = new int[depths.items[target]];
    for (int node = target; node != EdgeCover.ROOT; node = tails.items[origins.items[node]]) {
      way[depths.items[node] - 1] = origins.items[node];
    }
    return way;
  }

  /** Returns how many traces there are. */
  public int size() {
    return paths.size();
  }

  /** Returns the steps of the graph, without its initial states. */
  public long graphSteps() {
    return Arrays.stream(tails.items, 0, tails.size).filter(tail -> tail != EdgeCover.ROOT).count();
  }

  /** Returns the steps of all traces together. */
  public long traceSteps() {
    return paths.stream().mapToLong(path -> path.length - 1).sum();
  }

  /** Builds a trace. The shortest is number 0. */
  public Trace get(int number) {
    List<Trace.Step> trace = new ArrayList<>();
    List<Value> state = List.of();
    Trace.Variable[] variables = new Trace.Variable[spec.variables().size()];
    for (int edge : paths.get(number)) {
      NamedSteps.Step step = take(edge, state, trace.size());
      for (int i = 0; i < variables.length; i++) {
        Value value = step.state().get(i);
        if (trace.isEmpty() || !value.equals(state.get(i))) {
          String name = spec.variables().get(i).name();
          variables[i] = new Trace.Variable(name, value.toString(), JsonText.itf(value));
        }
      }
      trace.add(
          new Trace.Step(step.action(), List.of(variables), List.of(), step.move(), List.of()));
      state = step.state();
    }
    return new Trace(trace, null);
  }

  /** Takes an edge from any state of its node's class. */
  private NamedSteps.Step take(int edge, List<Value> state, int depth) {
    NamedSteps.Step planned = steps.get(edge);
    if (depth == 0 || state.equals(stateOf(tails.items[edge]))) {
      return planned;
    }
    Map<EdgeKey, NamedSteps.Step> found = new HashMap<>();
    model.from(state, depth, step -> found.putIfAbsent(keyOf(step), step));
    NamedSteps.Step step = found.get(keyOf(planned));
    if (step == null) {
      throw new IllegalStateException("only one of two merged states can take " + planned.name());
    }
    return step;
  }
}
