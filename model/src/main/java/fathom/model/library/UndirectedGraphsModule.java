package fathom.model.library;

import fathom.model.runtime.Context;
import fathom.model.value.FiniteSet;
import fathom.model.value.Value;
import fathom.model.value.ValueList;
import java.util.HashSet;
import java.util.Set;

/** The operators of {@code UndirectedGraphs} whose definitions range over all sequences. */
public final class UndirectedGraphsModule {
  private UndirectedGraphsModule() {}

  public static FiniteSet simplePath(Context context, Value graph) {
    return new Graph(context, graph, Graph.Edges.UNDIRECTED).simplePaths();
  }

  public static boolean areConnectedIn(Context context, Value from, Value to, Value graph) {
    return new Graph(context, graph, Graph.Edges.UNDIRECTED).connects(from, to);
  }

  public static FiniteSet connectedComponents(Context context, Value record) {
    Graph graph = new Graph(context, record, Graph.Edges.UNDIRECTED);
    Set<Value> placed = new HashSet<>();
    ValueList components = new ValueList(1);
    for (Value node : graph.nodes.elements) {
      if (!placed.contains(node)) {
        Set<Value> component = graph.reachableFrom(node);
        placed.addAll(component);
        components.add(FiniteSet.of(component.toArray(new Value[0])));
      }
    }
    return FiniteSet.of(components.toArray());
  }
}
