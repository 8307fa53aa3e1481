package fathom.tla.stdlib.natives.graphs;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Value;

/** The operators of {@code Graphs} whose definitions range over all sequences of nodes. */
public final class GraphsModule {
  private GraphsModule() {}

  public static FiniteSet simplePath(EvalContext context, Value graph) {
    return new AdjacencyLists(context, graph, AdjacencyLists.Edges.FORWARD).simplePaths();
  }

  public static boolean areConnectedIn(EvalContext context, Value from, Value to, Value graph) {
    return new AdjacencyLists(context, graph, AdjacencyLists.Edges.FORWARD).connects(from, to);
  }

  public static boolean isStronglyConnected(EvalContext context, Value graph) {
    return firstReachesAll(new AdjacencyLists(context, graph, AdjacencyLists.Edges.FORWARD))
        && firstReachesAll(new AdjacencyLists(context, graph, AdjacencyLists.Edges.BACKWARD));
  }

  private static boolean firstReachesAll(AdjacencyLists graph) {
    int size = graph.nodes.size();
    return size == 0 || graph.reachableFrom(graph.nodes.get(0)).size() == size;
  }
}
