package fathom.tla.serial;

import java.util.Arrays;

/** Numbers states by their fingerprints, in the order in which they are added. */
final class SeenStates {
  private static final int MAX_STATES = 1 << 29;

  private long[] highs = new long[64];
  private int[] lows = new int[64];

  /** The fingerprint of each state itself, before any symmetry or view. */
  private long[] plains = new long[64];

  /** Open addressing: a state's number plus one. */
  private int[] table = new int[128];

  private int size;
  private boolean hasMerged;

  /** Returns a state's number, which for a new one is the size before the call. */
  int add(long high, int low, long plain) {
    int at = position(high, low);
    if (table[at] != 0) {
      hasMerged |= plains[table[at] - 1] != plain;
      return table[at] - 1;
    }
    highs[size] = high;
    lows[size] = low;
    plains[size] = plain;
    table[at] = ++size;
    if (size == highs.length) {
      grow();
    }
    return size - 1;
  }

  int size() {
    return size;
  }

  /** Whether two different states have been taken for one. */
  boolean hasMerged() {
    return hasMerged;
  }

  private int position(long high, int low) {
    int at = (int) high & (table.length - 1);
    while (table[at] != 0 && (highs[table[at] - 1] != high || lows[table[at] - 1] != low)) {
      at = (at + 1) & (table.length - 1);
    }
    return at;
  }

  private void grow() {
    if (size > MAX_STATES / 2) {
      throw new OutOfMemoryError("a serial search holds at most " + MAX_STATES + " states");
    }
    highs = Arrays.copyOf(highs, 2 * size);
    lows = Arrays.copyOf(lows, 2 * size);
    plains = Arrays.copyOf(plains, 2 * size);
    table = new int[4 * size];
    for (int state = 0; state < size; state++) {
      table[position(highs[state], lows[state])] = state + 1;
    }
  }
}
