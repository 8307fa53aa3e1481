package fathom.tla.temporal;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/** Tarjan's strongly connected components, without recursion. */
final class StrongComponents {
  private final int[] firstEdge;
  private final int[] nextEdge;
  private final int[] targets;
  private final int[] order;
  private final int[] lowest;
  private final int[] component;
  private final int[] open;
  private final int[] path;
  private int opened;
  private int visited;

  private StrongComponents(int nodes, int edges) {
    firstEdge = new int[nodes];
    nextEdge = new int[edges];
    targets = new int[edges];
    order = new int[nodes];
    lowest = new int[nodes];
    component = new int[nodes];
    open = new int[nodes];
    path = new int[nodes];
    Arrays.fill(firstEdge, -1);
    Arrays.fill(component, -1);
  }

  /** Returns for each node a member of its component, the same for all members. */
  static <E> int[] of(int nodes, List<E> edges, ToIntFunction<E> from, ToIntFunction<E> to) {
    StrongComponents search = new StrongComponents(nodes, edges.size());
    for (int i = 0; i < edges.size(); i++) {
      int source = from.applyAsInt(edges.get(i));
      search.targets[i] = to.applyAsInt(edges.get(i));
      search.nextEdge[i] = search.firstEdge[source];
      search.firstEdge[source] = i;
    }
    for (int node = 0; node < nodes; node++) {
      if (search.order[node] == 0) {
        search.visit(node);
      }
    }
    return search.component;
  }

  private void visit(int root) {
    int depth = 0;
    path[0] = enter(root);
    while (depth >= 0) {
      int node = path[depth];
      int edge = firstEdge[node];
      if (edge < 0) {
        leave(node);
        depth--;
      } else if (order[targets[edge]] == 0) {
        // The edge stays, to be taken again when its target is done.
        path[++depth] = enter(targets[edge]);
      } else {
        firstEdge[node] = nextEdge[edge];
        if (component[targets[edge]] < 0) {
          lowest[node] = Math.min(lowest[node], lowest[targets[edge]]);
        }
      }
    }
  }

  private int enter(int node) {
    order[node] = ++visited;
    lowest[node] = visited;
    open[opened++] = node;
    return node;
  }

  private void leave(int node) {
    while (lowest[node] == order[node] && component[node] < 0) {
      component[open[--opened]] = node;
    }
  }
}
