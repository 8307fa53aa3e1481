package fathom.model;

import java.util.List;

/** The states of a model, or the values of an expression in them, and the steps between them. */
public record StateGraph(List<Node> nodes, List<Arrow> arrows) {
  /** The most nodes that a graph may have. */
  public static final int MAX_NODES = 300;

  /** Nothing drawn. */
  public static final StateGraph NONE = new StateGraph(List.of(), List.of());

  /**
   * A state or a value.
   *
   * @param depth the least depth at which it occurs
   */
  public record Node(long id, String text, int depth) {}

  /** An action that leads from one node to another. */
  public record Arrow(long from, String action, long to) {}

  StateGraph plus(StateGraph other) {
    return new StateGraph(
        KeyedLists.merge(nodes, other.nodes, Node::id, (a, b) -> a.depth() <= b.depth() ? a : b),
        KeyedLists.merge(arrows, other.arrows, Arrow::toString, (a, b) -> a));
  }

  /** Returns the refusal of a graph that has more than {@link #MAX_NODES}. */
  public static Problem tooLarge() {
    return new Problem(
        "the picture would have more than " + MAX_NODES + " nodes",
        null,
        List.of(
            "Draw an expression that has fewer values, as with --project 'pc',",
            "or use smaller constants or --max-depth."));
  }
}
