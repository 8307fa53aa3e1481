package fathom.report.export;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.StateGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A picture in a fixed order, with one edge for all the actions between two nodes. */
record Diagram(List<StateGraph.Node> nodes, List<Edge> edges) {
  /** An edge between two positions in the list of nodes. */
  record Edge(int from, int to, String actions) {}

  static Diagram of(StateGraph picture) {
    if (picture.nodes().size() > StateGraph.MAX_NODES) {
      throw new SpecException(Outcome.UNSUPPORTED, StateGraph.tooLarge());
    }
    List<StateGraph.Node> nodes =
        picture.nodes().stream()
            .sorted(
                Comparator.comparingInt(StateGraph.Node::depth)
                    .thenComparing(StateGraph.Node::text))
            .toList();
    Map<Long, Integer> positions = new HashMap<>();
    nodes.forEach(node -> positions.put(node.id(), positions.size()));
    Map<Integer, Set<String>> actions = new TreeMap<>();
    for (StateGraph.Arrow arrow : picture.arrows()) {
      Integer from = positions.get(arrow.from());
      Integer to = positions.get(arrow.to());
      if (from != null && to != null) {
        actions
            .computeIfAbsent(from * nodes.size() + to, key -> new TreeSet<>())
            .add(arrow.action());
      }
    }
    List<Edge> edges = new ArrayList<>();
    actions.forEach(
        (pair, names) ->
            edges.add(
                new Edge(pair / nodes.size(), pair % nodes.size(), String.join(", ", names))));
    return new Diagram(nodes, edges);
  }
}
