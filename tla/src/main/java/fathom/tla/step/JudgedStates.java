package fathom.tla.step;

/**
 * What the rules of a state said of the latest successors, since most are generated several times.
 * It holds whole fingerprints and depths, so it never mistakes one state for another.
 */
final class JudgedStates {
  /** The constraints allow it. */
  static final int ALLOWED = 1;

  /** The constraints exclude it. */
  static final int EXCLUDED = 2;

  /** Its invariants hold. */
  static final int SAFE = 4;

  private static final int FACT_BITS = 3;
  private static final int ENTRIES = 1 << 13;

  /** An entry is the high half of a fingerprint; and the low half, the depth and the facts. */
  private long[] entries = {};

  private int at;

  /** Finds a state's entry or makes one, and returns the facts that are known of it. */
  int find(long high, int low, int depth) {
    if (entries.length == 0) {
      entries = new long[2 * ENTRIES];
    }
    at = 2 * ((int) high & (ENTRIES - 1));
    long rest = (long) low << Integer.SIZE | Integer.toUnsignedLong(depth << FACT_BITS);
    if (entries[at] == high && (entries[at + 1] ^ rest) >>> FACT_BITS == 0) {
      return (int) (entries[at + 1] ^ rest);
    }
    entries[at] = high;
    entries[at + 1] = rest;
    return 0;
  }

  /** Adds facts about the state that was last found. */
  void add(int facts) {
    entries[at + 1] |= facts;
  }
}
