package fathom.model.library;

import fathom.model.runtime.Context;
import fathom.model.value.FiniteSet;
import fathom.model.value.Value;

/** The operators of {@code Graphs} whose definitions range over all sequences of nodes. */
public final class GraphsModule {
  private GraphsModule() {}

  public static FiniteSet simplePath(Context context, Value graph) {
    return new Graph(context, graph, Graph.Edges.FORWARD).simplePaths();
  }

  public static boolean areConnectedIn(Context context, Value from, Value to, Value graph) {
    return new Graph(context, graph, Graph.Edges.FORWARD).connects(from, to);
  }

  public static boolean isStronglyConnected(Context context, Value graph) {
    return firstReachesAll(new Graph(context, graph, Graph.Edges.FORWARD))
        && firstReachesAll(new Graph(context, graph, Graph.Edges.BACKWARD));
  }

  private static boolean firstReachesAll(Graph graph) {
    int size = graph.nodes.size();
    return size == 0 || graph.reachableFrom(graph.nodes.get(0)).size() == size;
  }
}
