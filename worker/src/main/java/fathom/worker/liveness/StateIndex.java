package fathom.worker.liveness;

import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.paged.LongArray;

/**
 * A hash table from whole fingerprints to state numbers. It is read at random, so it is built for
 * one piece of the states at a time, small enough to stay in memory. Running it as a phase fills
 * it.
 */
final class StateIndex implements TaskPhase {
  /** What a state takes here: two longs, in a table that is two thirds full. */
  static final int STATE_BYTES = 3 * Long.BYTES;

  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private final BehaviourGraph graph;
  private final int piece;
  private final int pieces;
  private final long slots;

  /**
   * For each slot, two longs: the fingerprint's high part, then its low part and the state's number
   * plus one.
   */
  private final LongArray table;

  private long entered;

  @SuppressWarnings("UnusedVariable")
  private long fetched;

  StateIndex(BehaviourGraph graph, int piece, int pieces) {
    this.graph = graph;
    this.piece = piece;
    this.pieces = pieces;
    long states = 0;
    for (long state = 0; state < graph.states(); state++) {
      states += covers(graph.high(state)) ? 1 : 0;
    }
    slots = states + states / 2 + 1;
    table = new LongArray(graph.cache);
  }

  boolean isFirst() {
    return piece == 0;
  }

  /** Whether a state with this fingerprint is in the piece. */
  boolean covers(long high) {
    return (int) (((high & 0xFFFFFFFFL) * pieces) >>> 32) == piece;
  }

  @Override
  public boolean work() {
    long end = Math.min(graph.states(), entered + Worklist.NODES_PER_STEP);
    for (long state = entered; state < end; state++) {
      if (covers(graph.high(state))) {
        prefetch(graph.high(state));
      }
    }
    for (; entered < end; entered++) {
      long high = graph.high(entered);
      if (covers(high)) {
        int low = graph.low(entered);
        long at = placeOf(high, low);
        if (table.get(at + 1) != 0) {
          throw new IllegalStateException("the edges of a state are stored twice");
        }
        table.set(at, high);
        table.set(at + 1, (long) low << 32 | (entered + 1));
      }
    }
    return entered < graph.states();
  }

  /** The number of a state of the piece; negative if it has not been expanded. */
  long find(long high, int low) {
    return (table.get(placeOf(high, low) + 1) & 0xFFFFFFFFL) - 1;
  }

  /** Starts to load a fingerprint's slot, so that the misses of many lookups overlap. */
  void prefetch(long high) {
    fetched ^= table.get(2 * slotOf(high) + 1);
  }

  private long slotOf(long high) {
    return Math.multiplyHigh((high * SPREAD) >>> 1, 2 * slots);
  }

  private long placeOf(long high, int low) {
    long slot = slotOf(high);
    while (true) {
      long rest = table.get(2 * slot + 1);
      if (rest == 0 || ((int) (rest >> 32) == low && table.get(2 * slot) == high)) {
        return 2 * slot;
      }
      slot = slot + 1 == slots ? 0 : slot + 1;
    }
  }

  void drop() {
    table.close();
  }
}
