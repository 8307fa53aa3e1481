package fathom.worker.liveness;

import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.paged.LongArray;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A hash table from whole fingerprints to state numbers. It is read at random, so it is built for
 * one piece of the states at a time, small enough to stay in memory. Running it as a phase fills
 * it.
 */
final class StateIndex implements TaskPhase {
  /** What a state takes here: two longs, in a table that is two thirds full. */
  static final int STATE_BYTES = 3 * Long.BYTES;

  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private static final int STATES_PER_STEP = 2048;
  private static final int PREFETCHED_STATES = 128;

  private final BehaviourGraph graph;
  private final int piece;
  private final int pieces;
  private final long slots;

  /**
   * For each slot, two longs: the fingerprint's high part, then its low part and the state's number
   * plus one.
   */
  private final LongArray table;

  private final AtomicLong claimed = new AtomicLong();

  StateIndex(BehaviourGraph graph, int piece, int pieces) {
    this.graph = graph;
    this.piece = piece;
    this.pieces = pieces;
    long states = pieces == 1 ? graph.states() : 0;
    for (long state = 0; pieces > 1 && state < graph.states(); state++) {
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
  public long width() {
    return Math.max(0, graph.states() - claimed.get() + STATES_PER_STEP - 1) / STATES_PER_STEP;
  }

  @Override
  public Stepper newStepper(ThreadContext thread) {
    return new Stepper() {
      @SuppressWarnings("UnusedVariable")
      private long fetched;

      @Override
      public boolean step() {
        long first = claimed.getAndAdd(STATES_PER_STEP);
        long end = Math.min(graph.states(), first + STATES_PER_STEP);
        for (long from = first; from < end; from += PREFETCHED_STATES) {
          fetched ^= enterAll(from, Math.min(end, from + PREFETCHED_STATES));
        }
        return end < graph.states();
      }
    };
  }

  /** Returns what it has prefetched. */
  private long enterAll(long from, long to) {
    long fetched = 0;
    for (long state = from; state < to; state++) {
      long high = graph.high(state);
      fetched ^= covers(high) ? prefetch(high) : 0;
    }
    for (long state = from; state < to; state++) {
      long high = graph.high(state);
      if (covers(high)) {
        enter(state, high, graph.low(state));
      }
    }
    return fetched;
  }

  private void enter(long state, long high, int low) {
    long slot = slotOf(high);
    while (!table.compareAndSet(2 * slot + 1, 0, (long) low << 32 | (state + 1))) {
      long rest = table.getVolatile(2 * slot + 1);
      // The thread that took this slot may not have written its high part yet.
      if ((int) (rest >> 32) == low && graph.high(stateOf(rest)) == high) {
        throw new IllegalStateException("the edges of a state are stored twice");
      }
      slot = slot + 1 == slots ? 0 : slot + 1;
    }
    table.set(2 * slot, high);
  }

  private static long stateOf(long rest) {
    return (rest & 0xFFFFFFFFL) - 1;
  }

  /** The number of a state of the piece; negative if it has not been expanded. */
  long find(long high, int low) {
    for (long slot = slotOf(high); ; slot = slot + 1 == slots ? 0 : slot + 1) {
      long rest = table.get(2 * slot + 1);
      if (rest == 0 || ((int) (rest >> 32) == low && table.get(2 * slot) == high)) {
        return stateOf(rest);
      }
    }
  }

  /**
   * Starts to load a fingerprint's slot, so that the misses of many lookups overlap. The caller
   * stores the result, so that the compiler cannot drop the load.
   */
  long prefetch(long high) {
    return table.get(2 * slotOf(high) + 1);
  }

  private long slotOf(long high) {
    return Math.multiplyHigh((high * SPREAD) >>> 1, 2 * slots);
  }

  void drop() {
    table.close();
  }
}
