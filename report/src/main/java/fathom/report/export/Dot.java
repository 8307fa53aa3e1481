package fathom.report.export;

import fathom.model.StateGraph;
import fathom.report.text.TextFormat;
import java.util.stream.Collectors;

/** Writes a picture for Graphviz. */
final class Dot {
  private Dot() {}

  static String render(Diagram diagram) {
    var out =
        new StringBuilder("digraph {\n  node [shape=box, style=rounded, fontname=monospace];\n");
    for (int i = 0; i < diagram.nodes().size(); i++) {
      StateGraph.Node node = diagram.nodes().get(i);
      String label =
          node.text().lines().map(line -> escape(line) + "\\l").collect(Collectors.joining());
      out.append(
          "  s" + i + " [label=\"" + label + (node.depth() == 1 ? "\", penwidth=3];\n" : "\"];\n"));
    }
    for (Diagram.Edge edge : diagram.edges()) {
      out.append(
          "  s%s -> s%s [label=\"%s\"];\n"
              .formatted(edge.from(), edge.to(), escape(edge.actions())));
    }
    return out.append("}\n").toString();
  }

  /** Graphviz reads entities in a label, too. */
  private static String escape(String text) {
    return TextFormat.line(text).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
  }
}
