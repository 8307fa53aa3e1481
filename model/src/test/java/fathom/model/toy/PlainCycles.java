package fathom.model.toy;

import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looks for fair cycles by the definition: it builds the product, and takes components apart. */
public final class PlainCycles {
  /** An edge of a state graph. */
  record Step(int to, long[] label) {}

  private record Node(int state, int automatonState) {}

  private record Edge(Node from, Node to, long[] label, long marks) {}

  private PlainCycles() {}

  /** The properties that the states above the given depth violate among themselves. */
  public static List<String> violated(Graph graph, int maxDepth) {
    Set<Integer> expanded = new HashSet<>();
    List<Integer> level = IntStream.of(graph.initial).boxed().toList();
    for (int depth = 1; depth < maxDepth && !level.isEmpty(); depth++) {
      level =
          level.stream()
              .filter(expanded::add)
              .flatMap(state -> IntStream.of(graph.next.apply(state)).boxed())
              .toList();
    }
    IntFunction<List<Step>> steps =
        from ->
            IntStream.concat(IntStream.of(from), IntStream.of(graph.next.apply(from)))
                .filter(to -> expanded.contains(from))
                .mapToObj(to -> new Step(to, graph.labels.apply(from, to)))
                .toList();
    return graph.liveness.patterns().stream()
        .filter(pattern -> hasFairCycle(graph.initial, steps, pattern))
        .map(Pattern::property)
        .toList();
  }

  static boolean hasFairCycle(int[] initial, IntFunction<List<Step>> steps, Pattern pattern) {
    List<Node> starts = new ArrayList<>();
    for (int state : initial) {
      pattern.initial().forEach(first -> starts.add(new Node(state, first)));
    }
    List<Edge> edges = new ArrayList<>();
    reach(
        starts,
        node -> {
          List<Edge> leaving = leaving(node, steps, pattern);
          edges.addAll(leaving);
          return leaving.stream().map(Edge::to).toList();
        });
    edges.removeIf(edge -> !pattern.always().test(edge.label(), edge.marks()));
    return hasFairCycle(edges, pattern.pairs());
  }

  private static List<Edge> leaving(Node node, IntFunction<List<Step>> steps, Pattern pattern) {
    List<Edge> edges = new ArrayList<>();
    for (Step step : steps.apply(node.state())) {
      for (Transition move : pattern.transitions()) {
        if (move.from() == node.automatonState() && move.guard().test(step.label())) {
          edges.add(new Edge(node, new Node(step.to(), move.to()), step.label(), move.marks()));
        }
      }
    }
    return edges;
  }

  private static boolean hasFairCycle(List<Edge> edges, List<Pair> pairs) {
    Map<Node, List<Edge>> out = edges.stream().collect(Collectors.groupingBy(Edge::from));
    Map<Node, List<Edge>> in = edges.stream().collect(Collectors.groupingBy(Edge::to));
    for (Edge first : edges) {
      if (!out.containsKey(first.from())) {
        continue;
      }
      // Components that are done with have left the maps, and no other has a path through them.
      Set<Node> before = reach(List.of(first.from()), node -> ends(in.get(node), Edge::from));
      Set<Node> component =
          reach(
              List.of(first.from()),
              node -> ends(out.get(node), Edge::to).stream().filter(before::contains).toList());
      List<Edge> inside = new ArrayList<>();
      component.forEach(node -> inside.addAll(out.remove(node)));
      component.forEach(in::remove);
      inside.removeIf(edge -> !component.contains(edge.to()));
      if (!inside.isEmpty() && isFair(inside, pairs)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isFair(List<Edge> component, List<Pair> pairs) {
    List<Edge> kept = new ArrayList<>(component);
    for (Pair pair : pairs) {
      if (component.stream().noneMatch(edge -> pair.response().test(edge.label(), edge.marks()))) {
        kept.removeIf(edge -> pair.request().test(edge.label(), edge.marks()));
      }
    }
    return kept.size() == component.size() || hasFairCycle(kept, pairs);
  }

  private static List<Node> ends(List<Edge> edges, Function<Edge, Node> end) {
    return edges == null ? List.of() : edges.stream().map(end).toList();
  }

  private static Set<Node> reach(Collection<Node> from, Function<Node, List<Node>> onward) {
    Set<Node> reached = new HashSet<>();
    for (var open = new ArrayDeque<>(from); !open.isEmpty(); ) {
      Node node = open.remove();
      if (reached.add(node)) {
        open.addAll(onward.apply(node));
      }
    }
    return reached;
  }
}
