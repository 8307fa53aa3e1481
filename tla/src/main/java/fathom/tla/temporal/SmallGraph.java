package fathom.tla.temporal;

import fathom.model.EdgeGuard;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds a short lasso of a pattern in a graph that fits in memory as objects, such as the one among
 * the states of a longer lasso.
 */
public final class SmallGraph {
  private final Pattern pattern;
  private final Map<Node, Integer> numbers = new HashMap<>();

  /** The product's nodes in breadth-first order, and the arc by which each was first reached. */
  private final List<Node> nodes = new ArrayList<>();

  private final Map<Integer, Arc> parents = new HashMap<>();

  /** The arcs that may still lie on a cycle of the pattern. */
  private final List<Arc> arcs = new ArrayList<>();

  /** An edge between two states. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Edge(long from, long to, long[] label) {}

  /** Edges that follow each other. The one at {@code loop} follows the last. */
  public record Lasso(List<Edge> edges, int loop) {}

  private record Node(long state, int phase) {}

  private record Arc(int from, int to, Edge edge, long marks) {
    boolean satisfies(EdgeGuard guard) {
      return guard.test(edge.label(), marks);
    }
  }

  private SmallGraph(Pattern pattern) {
    this.pattern = pattern;
  }

  /**
   * Returns a lasso that enters its cycle as early as any does, or null if there is none.
   *
   * @param edges gives those from a state; of two that serve alike, the earlier is taken
   */
  public static @Nullable Lasso find(
      List<Long> initial, LongFunction<List<Edge>> edges, Pattern pattern) {
    SmallGraph graph = new SmallGraph(pattern);
    graph.multiply(initial, edges);
    for (int before = -1; before != graph.arcs.size(); ) {
      before = graph.arcs.size();
      graph.dropUnsatisfiedRequests();
    }
    return graph.arcs.isEmpty() ? null : graph.lasso();
  }

  private void multiply(List<Long> initial, LongFunction<List<Edge>> edges) {
    initial.forEach(state -> pattern.initial().forEach(phase -> number(new Node(state, phase))));
    Map<Integer, List<Transition>> transitions =
        pattern.transitions().stream().collect(Collectors.groupingBy(Transition::from));
    for (int from = 0; from < nodes.size(); from++) {
      Node node = nodes.get(from);
      for (Edge edge : edges.apply(node.state())) {
        for (Transition transition : transitions.getOrDefault(node.phase(), List.of())) {
          if (transition.guard().test(edge.label())) {
            add(from, edge, transition);
          }
        }
      }
    }
  }

  private void add(int from, Edge edge, Transition transition) {
    int known = nodes.size();
    Arc arc = new Arc(from, number(new Node(edge.to(), transition.to())), edge, transition.marks());
    if (arc.to() == known) {
      parents.put(known, arc);
    }
    if (arc.satisfies(pattern.always())) {
      arcs.add(arc);
    }
  }

  private int number(Node node) {
    int number = numbers.computeIfAbsent(node, key -> nodes.size());
    if (number == nodes.size()) {
      nodes.add(node);
    }
    return number;
  }

  /** Keeps the arcs inside a component, but drops a pair's requests where it has no response. */
  private void dropUnsatisfiedRequests() {
    int[] component = StrongComponents.of(nodes.size(), arcs, Arc::from, Arc::to);
    arcs.removeIf(arc -> component[arc.from()] != component[arc.to()]);
    for (Pair pair : pattern.pairs()) {
      BitSet answers = new BitSet();
      arcs.stream()
          .filter(arc -> arc.satisfies(pair.response()))
          .forEach(arc -> answers.set(component[arc.from()]));
      arcs.removeIf(arc -> !answers.get(component[arc.from()]) && arc.satisfies(pair.request()));
    }
  }

  private Lasso lasso() {
    int entry = Collections.min(arcs, Comparator.comparingInt(Arc::from)).from();
    List<Arc> walk = pathTo(entry, parents);
    int loop = walk.size();
    Map<Integer, List<Arc>> leaving = arcs.stream().collect(Collectors.groupingBy(Arc::from));
    List<Arc> cycle = new ArrayList<>();
    int at = entry;
    List<Pair> unanswered = new ArrayList<>(pattern.pairs());
    Set<Pair> requested = new HashSet<>();
    unanswered.stream()
        .filter(pair -> pair.request().equals(EdgeGuard.TRUE))
        .forEach(requested::add);
    while (cycle.isEmpty() || at != entry || !requested.isEmpty()) {
      Predicate<Arc> isWanted =
          requested.isEmpty()
              ? arc -> arc.to() == entry
              : arc -> requested.stream().anyMatch(pair -> arc.satisfies(pair.response()));
      for (Arc arc : nearest(at, isWanted, leaving)) {
        cycle.add(arc);
        at = arc.to();
        unanswered.stream().filter(pair -> arc.satisfies(pair.request())).forEach(requested::add);
        unanswered.removeIf(pair -> arc.satisfies(pair.response()));
        requested.removeIf(pair -> arc.satisfies(pair.response()));
      }
    }
    walk.addAll(cycle);
    return new Lasso(walk.stream().map(Arc::edge).toList(), loop);
  }

  /** Returns a shortest path that ends in a wanted arc. The component is known to have one. */
  private static List<Arc> nearest(
      int start, Predicate<Arc> isWanted, Map<Integer, List<Arc>> leaving) {
    Map<Integer, Arc> reachedBy = new HashMap<>();
    Deque<Integer> queue = new ArrayDeque<>(List.of(start));
    while (true) {
      for (Arc arc : leaving.getOrDefault(queue.remove(), List.of())) {
        if (isWanted.test(arc)) {
          List<Arc> path = pathTo(arc.from(), reachedBy);
          path.add(arc);
          return path;
        }
        if (arc.to() != start && reachedBy.putIfAbsent(arc.to(), arc) == null) {
          queue.add(arc.to());
        }
      }
    }
  }

  private static List<Arc> pathTo(int node, Map<Integer, Arc> reachedBy) {
    List<Arc> path = new ArrayList<>();
    for (Arc arc = reachedBy.get(node); arc != null; arc = reachedBy.get(arc.from())) {
      path.add(arc);
    }
    Collections.reverse(path);
    return path;
  }
}
