package fathom.worker.liveness.graph;

import fathom.model.Liveness.Pattern;
import fathom.protocol.liveness.FairCycleNode;
import fathom.worker.liveness.paged.LongSet;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The graph times a pattern's automaton, which is never built. Across workers, a <em>node</em> is
 * the automaton's state above the address of the graph's. Its worker keeps it by a denser
 * <em>index</em>.
 */
public final class ProductGraph {
  public static final int NODE_BITS = BehaviourGraph.ADDRESS_BITS + 10;

  public final BehaviourGraph graph;
  public final LabelTransitions moves;
  public final ProductEdges steps;

  private final int stateBits;

  public ProductGraph(BehaviourGraph graph, Pattern pattern) {
    if (pattern.states() > 1 << (NODE_BITS - BehaviourGraph.ADDRESS_BITS)) {
      throw new IllegalStateException("an automaton has " + pattern.states() + " states");
    }
    this.graph = graph;
    moves = new LabelTransitions(pattern, graph.labels);
    stateBits = Long.SIZE - Long.numberOfLeadingZeros(graph.states());
    steps = new ProductEdges(this);
  }

  public long indexOf(int automatonState, long state) {
    return (long) automatonState << stateBits | state;
  }

  /** The index of one of this worker's nodes. */
  public long indexOf(long node) {
    return indexOf(automatonStateOf(node), graph.stateAt(node));
  }

  public long nodeAt(long index) {
    return (long) automatonStateAt(index) << BehaviourGraph.ADDRESS_BITS
        | graph.addressOf(stateAt(index));
  }

  public static int automatonStateOf(long node) {
    return (int) (node >>> BehaviourGraph.ADDRESS_BITS);
  }

  public int automatonStateAt(long index) {
    return (int) (index >>> stateBits);
  }

  public long stateAt(long index) {
    return index & ((1L << stateBits) - 1);
  }

  public boolean isOwn(long node) {
    return graph.workerAt(node) == graph.self;
  }

  /** Hands over the index of each initial state with the given state of the automaton. */
  public void forInitial(int automatonState, LongConsumer action) {
    LongSet initial = graph.initial;
    for (long state = initial.next(0); state >= 0; state = initial.next(state + 1)) {
      action.accept(indexOf(automatonState, state));
    }
  }

  /** Returns the better of an anchor so far and one at this index. */
  public FairCycleNode anchor(@Nullable FairCycleNode best, long index, long[] allowed) {
    int depth = graph.depth(stateAt(index));
    long high = graph.high(stateAt(index));
    return best != null && best.precedes(depth, high, nodeAt(index))
        ? best
        : new FairCycleNode(nodeAt(index), depth, high, allowed.clone(), moves.required);
  }
}
