package fathom.worker.liveness.graph;

import fathom.model.Liveness.Pattern;
import fathom.protocol.liveness.FairCycleNode;
import fathom.worker.liveness.graph.LabelTransitions.Move;
import fathom.worker.liveness.paged.LongSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The product of the graph and a pattern's automaton, which is never stored. Across workers, a
 * <em>node</em> is the automaton's state in the upper bits and the address of the graph's state in
 * the lower. Its own worker refers to it by a denser <em>index</em>.
 */
public final class ProductGraph {
  public static final int NODE_BITS = BehaviourGraph.ADDRESS_BITS + 10;

  public final BehaviourGraph graph;
  public final LabelTransitions moves;
  private final int stateBits;
  private final AtomicLong takenEdges = new AtomicLong();

  public ProductGraph(BehaviourGraph graph, Pattern pattern) {
    if (pattern.states() > 1 << (NODE_BITS - BehaviourGraph.ADDRESS_BITS)) {
      throw new IllegalStateException("an automaton has " + pattern.states() + " states");
    }
    this.graph = graph;
    moves = new LabelTransitions(pattern, graph.labels);
    // Each state of the automaton begins a word of a set.
    stateBits = Long.SIZE - Long.numberOfLeadingZeros(graph.states() | (Long.SIZE - 1));
  }

  /** A number above every index. */
  public long indexBound() {
    return indexOf(moves.automaton.pattern.states(), 0);
  }

  /** Makes an empty set of indexes. */
  public LongSet newSet() {
    return graph.newSet(indexBound());
  }

  /** Makes a cursor for one thread. */
  public EdgeCursor newCursor() {
    return new EdgeCursor();
  }

  /** How many edges the cursors have reported since the last call. */
  public long takeEdgeCount() {
    return takenEdges.getAndSet(0);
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

  /** Adds the index of each initial state with the given state of the automaton. */
  public void addInitial(int automatonState, LongSet into) {
    into.addAll(graph.initial(), indexOf(automatonState, 0));
  }

  /** Returns the better start for a lasso's cycle: the best so far, or the node at this index. */
  public FairCycleNode anchor(@Nullable FairCycleNode best, long index, long[] allowed) {
    int depth = graph.depth(stateAt(index));
    long high = graph.high(stateAt(index));
    return best != null && best.precedes(depth, high, nodeAt(index))
        ? best
        : new FairCycleNode(nodeAt(index), depth, high, allowed.clone(), moves.required);
  }

  /** A cursor over the product's edges from one node. Those to the same state come first. */
  public final class EdgeCursor {
    /**
     * In place of the allowed requests: every edge is wanted, whether a cycle may take it or not.
     */
    public static final long[] ANY = {};

    private static final Move[] NO_MOVES = {};
    private static final int MOVE_BITS = 24;

    private long[] allowed = ANY;
    private long source;
    private int automatonState;
    private long nextEdge;
    private long endEdge;
    private long address;
    private Move[] options = NO_MOVES;
    private int nextMove;
    private long taken;

    /**
     * Starts at an index, for the edges that a cycle may take and that request only what is given.
     */
    public void from(long index, long[] allowedRequests) {
      allowed = allowedRequests;
      source = nodeAt(index);
      automatonState = automatonStateAt(index);
      nextEdge = graph.firstEdge(stateAt(index));
      endEdge = graph.firstEdge(stateAt(index) + 1);
      options = NO_MOVES;
      nextMove = 0;
    }

    /** Takes the place of another cursor, given a copy of that one's allowed requests. */
    public void goOnFrom(EdgeCursor other, long[] allowedRequests) {
      allowed = allowedRequests;
      source = other.source;
      automatonState = other.automatonState;
      nextEdge = other.nextEdge;
      endEdge = other.endEdge;
      address = other.address;
      options = other.options;
      nextMove = other.nextMove;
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

    /** Adds the edges that it has taken since the last call to the product's count. */
    public void report() {
      takenEdges.addAndGet(taken);
      taken = 0;
    }
  }
}
