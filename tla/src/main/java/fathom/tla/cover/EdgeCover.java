package fathom.tla.cover;

import fathom.tla.state.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds paths from a root that take every edge of a graph, and are together as short as can be.
 *
 * <p>This is the directed Chinese postman problem, with a free arc from each node back to the root.
 * A flow of least cost says how often to repeat each arc so that every node is left as often as it
 * is entered. An Euler tour then takes them all, and is cut at the root.
 */
final class EdgeCover {
  /** The root, from which every node must be reachable, and to which no edge leads. */
  static final int ROOT = 0;

  /** A key in the queue is a distance, a number of arcs and a node, each in so many bits. */
  private static final int BITS = 21;

  private static final int MASK = (1 << BITS) - 1;

  private final int nodes;

  /** The arcs below this number are the graph's edges, and the others lead back to the root. */
  private final int edges;

  /**
   * At 2a the head of arc a, and at 2a + 1 its tail. So each index is a way along or against it.
   */
  private final int[] ends;

  /** The ways out of node n are those from {@code ways[first[n]]} to before the next node's. */
  private final int[] first;

  private final int[] ways;

  /** How often each arc is taken, beyond the once that an edge must be. */
  private final int[] flow;

  /** How much more often each node is entered than left. */
  private final int[] excess;

  private final long[] potentials;
  private final long[] distances;
  private int[] nextWay;
  private long length;

  private EdgeCover(int nodes, IntList tails, IntList heads) {
    this.nodes = nodes;
    edges = tails.size;
    length = edges;
    flow = new int[edges + nodes - 1];
    ends = new int[2 * flow.length];
    excess = new int[nodes];
    potentials = new long[nodes];
    distances = new long[nodes];
    for (int arc = 0; arc < flow.length; arc++) {
      ends[2 * arc] = arc < edges ? heads.items[arc] : ROOT;
      ends[2 * arc + 1] = arc < edges ? tails.items[arc] : arc - edges + 1;
      excess[ends[2 * arc]] += arc < edges ? 1 : 0;
      excess[ends[2 * arc + 1]] -= arc < edges ? 1 : 0;
    }
    first = new int[nodes + 1];
    for (int end : ends) {
      first[end + 1]++;
    }
    for (int node = 0; node < nodes; node++) {
      first[node + 1] += first[node];
    }
    ways = new int[ends.length];
    nextWay = first.clone();
    for (int way = 0; way < ends.length; way++) {
      ways[nextWay[ends[way ^ 1]]++] = way;
    }
  }

  /**
   * Returns the paths, each as the numbers of its edges, or null if they would have more than so
   * many in all. The calling thread's stack must hold a call for each node.
   */
  static @Nullable List<int[]> of(int nodes, IntList tails, IntList heads, long maxLength) {
    var cover = new EdgeCover(nodes, tails, heads);
    while (cover.length <= maxLength && Arrays.stream(cover.excess).anyMatch(it -> it > 0)) {
      cover.measureDistances();
      cover.nextWay = cover.first.clone();
      for (int node = 0; node < nodes; node++) {
        if (cover.excess[node] > 0) {
          int sent = cover.send(node, cover.excess[node]);
          cover.excess[node] -= sent;
        }
      }
    }
    return cover.length <= maxLength ? cover.paths() : null;
  }

  private int cost(int way) {
    return way / 2 >= edges ? 0 : way % 2 == 0 ? 1 : -1;
  }

  private int capacity(int way) {
    return way % 2 == 0 ? Integer.MAX_VALUE : flow[way / 2];
  }

  /** Returns the cost less what the potentials explain, which is never negative, above one arc. */
  private long weight(int way) {
    return (cost(way) + potentials[ends[way ^ 1]] - potentials[ends[way]]) << BITS | 1;
  }

  /**
   * Runs Dijkstra's algorithm from all nodes with an excess, and adds the result to the potentials.
   */
  private void measureDistances() {
    var queue = new PriorityQueue<Long>();
    for (int node = 0; node < nodes; node++) {
      distances[node] = excess[node] > 0 ? 0 : Long.MAX_VALUE;
      if (excess[node] > 0) {
        queue.add((long) node);
      }
    }
    while (!queue.isEmpty()) {
      long key = queue.remove();
      int node = (int) key & MASK;
      for (int at = first[node]; key >>> BITS == distances[node] && at < first[node + 1]; at++) {
        int way = ways[at];
        if (capacity(way) > 0 && distances[node] + weight(way) < distances[ends[way]]) {
          distances[ends[way]] = distances[node] + weight(way);
          queue.add(distances[ends[way]] << BITS | ends[way]);
        }
      }
    }
    for (int node = 0; node < nodes; node++) {
      potentials[node] += distances[node] >>> BITS;
    }
  }

  /**
   * Sends flow along shortest paths to nodes that lack it, and returns how much they have taken.
   */
  private int send(int node, int offered) {
    int sent = Math.min(offered, Math.max(0, -excess[node]));
    excess[node] += sent;
    while (sent < offered && nextWay[node] < first[node + 1]) {
      int way = ways[nextWay[node]];
      int next = ends[way];
      // The number of arcs must rise too, so that it never goes round a cycle that costs nothing.
      if (capacity(way) > 0
          && weight(way) == 1
          && (distances[next] & MASK) == (distances[node] & MASK) + 1) {
        int taken = send(next, Math.min(offered - sent, capacity(way)));
        flow[way / 2] += way % 2 == 0 ? taken : -taken;
        length += (long) cost(way) * taken;
        sent += taken;
      }
      nextWay[node] += sent < offered ? 1 : 0;
    }
    return sent;
  }

  /** Hierholzer's algorithm, which gives the tour from its end. */
  private List<int[]> paths() {
    for (int edge = 0; edge < edges; edge++) {
      flow[edge]++;
    }
    nextWay = first.clone();
    List<int[]> paths = new ArrayList<>();
    IntList taken = new IntList();
    IntList backwards = new IntList();
    int node = ROOT;
    for (int arc = takeArc(node); arc >= 0 || taken.size > 0; arc = takeArc(node)) {
      if (arc >= 0) {
        taken.add(arc);
        node = ends[2 * arc];
        continue;
      }
      int done = taken.items[--taken.size];
      node = ends[2 * done + 1];
      if (done < edges) {
        backwards.add(done);
      }
      if (node == ROOT) {
        int[] path = new int[backwards.size];
        Arrays.setAll(path, i -> backwards.items[path.length - 1 - i]);
        paths.add(path);
        backwards.size = 0;
      }
    }
    return paths;
  }

  /** Uses up one passage of an arc from a node, and returns that arc, or -1 if none is left. */
  private int takeArc(int node) {
    for (; nextWay[node] < first[node + 1]; nextWay[node]++) {
      int way = ways[nextWay[node]];
      if (way % 2 == 0 && flow[way / 2] > 0) {
        flow[way / 2]--;
        return way / 2;
      }
    }
    return -1;
  }
}
