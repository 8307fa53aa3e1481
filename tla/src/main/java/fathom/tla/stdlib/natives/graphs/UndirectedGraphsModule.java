package fathom.tla.stdlib.natives.graphs;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import java.util.HashSet;
import java.util.Set;

/** The operators of {@code UndirectedGraphs} whose definitions range over all sequences. */
public final class UndirectedGraphsModule {
  private UndirectedGraphsModule() {}

  public static FiniteSet simplePath(EvalContext context, Value graph) {
    return new AdjacencyLists(context, graph, AdjacencyLists.Edges.UNDIRECTED).simplePaths();
  }

  public static boolean areConnectedIn(EvalContext context, Value from, Value to, Value graph) {
    return new AdjacencyLists(context, graph, AdjacencyLists.Edges.UNDIRECTED).connects(from, to);
  }

  public static FiniteSet connectedComponents(EvalContext context, Value record) {
    AdjacencyLists graph = new AdjacencyLists(context, record, AdjacencyLists.Edges.UNDIRECTED);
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
