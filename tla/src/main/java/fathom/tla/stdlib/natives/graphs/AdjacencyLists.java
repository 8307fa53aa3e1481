package fathom.tla.stdlib.natives.graphs;

import fathom.tla.runtime.EvalContext;
import fathom.tla.stdlib.natives.SequencesModule;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import fathom.tla.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A record of nodes and edges, as lists of neighbours. Edges that leave the nodes are ignored. */
final class AdjacencyLists {
  final FiniteSet nodes;
  private final Map<Value, List<Value>> neighbours = new HashMap<>();

  /** How edges are read. */
  enum Edges {
    /** As pairs, from the first to the second. */
    FORWARD,
    /** As pairs, from the second to the first. */
    BACKWARD,
    /** As sets of one or two nodes. */
    UNDIRECTED
  }

  AdjacencyLists(EvalContext context, Value record, Edges reading) {
    nodes = Values.asFiniteSet(Functions.apply(record, context.names().string("node")));
    Value edges = Functions.apply(record, context.names().string("edge"));
    for (Value edge : Values.asFiniteSet(edges).elements) {
      Value[] ends = ends(edge.explicit(), reading);
      if (ends.length == 2 && nodes.contains(ends[0]) && nodes.contains(ends[1])) {
        if (reading != Edges.BACKWARD) {
          neighboursOf(ends[0]).add(ends[1]);
        }
        if (reading != Edges.FORWARD) {
          neighboursOf(ends[1]).add(ends[0]);
        }
      }
    }
  }

  private static Value[] ends(Value edge, Edges reading) {
    if (reading == Edges.UNDIRECTED) {
      return edge instanceof FiniteSet set ? set.elements : new Value[0];
    }
    return edge instanceof FunctionValue pair && pair.isSequence() ? pair.values : new Value[0];
  }

  private List<Value> neighboursOf(Value node) {
    return neighbours.computeIfAbsent(node, key -> new ArrayList<>());
  }

  boolean connects(Value from, Value to) {
    return nodes.contains(from) && nodes.contains(to) && reachableFrom(from).contains(to);
  }

  Set<Value> reachableFrom(Value start) {
    Set<Value> reached = new HashSet<>(List.of(start));
    Deque<Value> open = new ArrayDeque<>(reached);
    while (!open.isEmpty()) {
      neighboursOf(open.remove()).stream().filter(reached::add).forEachOrdered(open::add);
    }
    return reached;
  }

  FiniteSet simplePaths() {
    ValueList paths = new ValueList(nodes.size());
    extend(new Value[0], Arrays.asList(nodes.elements), paths);
    return FiniteSet.of(paths.toArray());
  }

  private void extend(Value[] path, List<Value> candidates, ValueList paths) {
    for (Value node : candidates) {
      if (!Arrays.asList(path).contains(node)) {
        FunctionValue longer = SequencesModule.append(path, node);
        paths.add(longer);
        extend(longer.values, neighboursOf(node), paths);
      }
    }
  }
}
