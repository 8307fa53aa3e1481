package fathom.worker.cycles;

import fathom.model.Liveness.Pattern;
import fathom.protocol.cycles.Anchor;
import fathom.worker.paged.LongSet;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The graph times a pattern's automaton, which is never built. Across workers, a <em>node</em> is
 * the automaton's state above the address of the graph's. Its worker keeps it by a denser
 * <em>index</em>.
 */
final class Product {
  static final int NODE_BITS = Graph.ADDRESS_BITS + 10;

  final Graph graph;
  final Moves moves;
  final Steps steps;

  private final int stateBits;

  Product(Graph graph, Pattern pattern) {
    if (pattern.states() > 1 << (NODE_BITS - Graph.ADDRESS_BITS)) {
      throw new IllegalStateException("an automaton has " + pattern.states() + " states");
    }
    this.graph = graph;
    moves = new Moves(pattern, graph.labels);
    stateBits = Long.SIZE - Long.numberOfLeadingZeros(graph.states());
    steps = new Steps(this);
  }

  long indexOf(int automatonState, long state) {
    return (long) automatonState << stateBits | state;
  }

  /** The index of one of this worker's nodes. */
  long indexOf(long node) {
    return indexOf(automatonStateOf(node), graph.stateAt(node));
  }

  long nodeAt(long index) {
    return (long) automatonStateAt(index) << Graph.ADDRESS_BITS | graph.addressOf(stateAt(index));
  }

  static int automatonStateOf(long node) {
    return (int) (node >>> Graph.ADDRESS_BITS);
  }

  int automatonStateAt(long index) {
    return (int) (index >>> stateBits);
  }

  long stateAt(long index) {
    return index & ((1L << stateBits) - 1);
  }

  boolean isOwn(long node) {
    return graph.workerAt(node) == graph.self;
  }

  /** Hands over the index of each initial state with the given state of the automaton. */
  void forInitial(int automatonState, LongConsumer action) {
    LongSet initial = graph.initial;
    for (long state = initial.next(0); state >= 0; state = initial.next(state + 1)) {
      action.accept(indexOf(automatonState, state));
    }
  }

  /** Returns the better of an anchor so far and one at this index. */
  Anchor anchor(@Nullable Anchor best, long index, long[] allowed) {
    int depth = graph.depth(stateAt(index));
    long high = graph.high(stateAt(index));
    return best != null && best.precedes(depth, high, nodeAt(index))
        ? best
        : new Anchor(nodeAt(index), depth, high, allowed.clone(), moves.required);
  }
}
