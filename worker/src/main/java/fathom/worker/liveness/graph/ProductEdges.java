package fathom.worker.liveness.graph;

import fathom.worker.liveness.graph.LabelTransitions.Move;

/** A cursor over the product's edges from one node. Those to the same state come first. */
public final class ProductEdges {
  /** In place of the allowed requests: every edge is wanted, whether a cycle may take it or not. */
  public static final long[] ANY = {};

  private static final Move[] NO_MOVES = {};
  private static final int MOVE_BITS = 24;

  private final ProductGraph product;
  private final BehaviourGraph graph;
  private final LabelTransitions moves;
  private long[] allowed = ANY;
  private long source;
  private int automatonState;
  private long nextEdge;
  private long endEdge;
  private long address;
  private Move[] options = NO_MOVES;
  private int nextMove;
  private long taken;

  ProductEdges(ProductGraph product) {
    this.product = product;
    graph = product.graph;
    moves = product.moves;
  }

  /**
   * Starts at an index, for the edges that a cycle may take and that request only what is given.
   */
  public void from(long index, long[] allowedRequests) {
    allowed = allowedRequests;
    source = product.nodeAt(index);
    automatonState = product.automatonStateAt(index);
    nextEdge = graph.firstEdge(product.stateAt(index));
    endEdge = graph.firstEdge(product.stateAt(index) + 1);
    options = NO_MOVES;
    nextMove = 0;
  }

  /** Where the cursor is, once {@link #next} has been true. */
  public long position() {
    return (nextEdge - 1) << MOVE_BITS | nextMove;
  }

  /** Goes back to a position of the node that it has just started at. */
  public void skipTo(long position) {
    nextEdge = position >>> MOVE_BITS;
    load();
    nextMove = (int) position & ((1 << MOVE_BITS) - 1);
  }

  public boolean next() {
    while (true) {
      while (nextMove < options.length) {
        Move move = options[nextMove++];
        if (allowed.length == 0
            || (move.isCyclic() && PairMasks.contains(allowed, move.requests()))) {
          taken++;
          return true;
        }
      }
      if (nextEdge == endEdge) {
        return false;
      }
      load();
    }
  }

  private void load() {
    long edge = graph.edge(nextEdge++);
    address = BehaviourGraph.targetOf(edge);
    options = address < 0 ? NO_MOVES : moves.of(automatonState, BehaviourGraph.labelOf(edge));
    nextMove = 0;
  }

  public Move move() {
    return options[nextMove - 1];
  }

  /** The node that the edge leads to. */
  public long target() {
    return (long) move().to() << BehaviourGraph.ADDRESS_BITS | address;
  }

  public boolean isLoop() {
    return target() == source;
  }

  /** One word of the edge's responses. */
  public long responses(int word) {
    long responses = move().responses()[word];
    return word == 0 && isLoop() ? responses & ~PairMasks.MOVED : responses;
  }

  /** How many edges it has taken since the last call. */
  public long takeCount() {
    long count = taken;
    taken = 0;
    return count;
  }
}
