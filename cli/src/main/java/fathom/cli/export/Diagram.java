package fathom.cli.export;

import fathom.model.Outcome;
import fathom.model.Picture;
import fathom.model.SpecException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A picture in a fixed order, with one edge for all the actions between two nodes. */
record Diagram(List<Picture.Node> nodes, List<Edge> edges) {
  /** An edge between two positions in the list of nodes. */
  record Edge(int from, int to, String actions) {}

  static Diagram of(Picture picture) {
    if (picture.nodes().size() > Picture.MAX_NODES) {
      throw new SpecException(Outcome.UNSUPPORTED, Picture.tooLarge());
    }
    List<Picture.Node> nodes =
        picture.nodes().stream()
            .sorted(Comparator.comparingInt(Picture.Node::depth).thenComparing(Picture.Node::text))
            .toList();
    Map<Long, Integer> positions = new HashMap<>();
    nodes.forEach(node -> positions.put(node.id(), positions.size()));
    Map<Integer, Set<String>> actions = new TreeMap<>();
    for (Picture.Arrow arrow : picture.arrows()) {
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
