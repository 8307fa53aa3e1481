package fathom.worker.search;

/**
 * The fingerprints that one thread routed lately, which drops many duplicates before they are sent.
 * Forgetting one only costs a needless candidate. It holds all 96 bits, so it never mistakes one
 * state for another.
 */
final class RecentCache {
  private static final int FIRST_SLOTS = 256;

  /** Tells a slot in use from an empty one, which would look like the fingerprint zero. */
  private static final long USED = 1L << 32;

  private final boolean ranked;
  private final int width;
  private final long mostSlots;
  private long[] entries = new long[0];
  private int mask;

  @SuppressWarnings("UnusedVariable")
  private long fetched;

  private long missesUntilGrowth;

  RecentCache(long budgetBytes, boolean ranked) {
    this.ranked = ranked;
    width = ranked ? 3 : 2;
    mostSlots = Long.highestOneBit(Math.max(1, budgetBytes / Long.BYTES / width));
    allocate((int) Math.min(FIRST_SLOTS, mostSlots));
  }

  /** Whether this state, or one of its fingerprint and no greater rank, was routed. Notes it. */
  boolean isRepeat(long high, int low, long rank) {
    long[] table = entries;
    int at = ((int) high & mask) * width;
    long marked = Integer.toUnsignedLong(low) | USED;
    if (table[at] == high && table[at + 1] == marked && (!ranked || table[at + 2] <= rank)) {
      return true;
    }
    table[at] = high;
    table[at + 1] = marked;
    if (ranked) {
      table[at + 2] = rank;
    }
    if (--missesUntilGrowth == 0) {
      allocate((int) Math.min(mostSlots, (mask + 1) * 4L));
    }
    return false;
  }

  /**
   * Starts to load a fingerprint's slot. Java has no prefetch instruction, so this reads the slot
   * into a field, which the compiler cannot optimize away.
   */
  void prefetch(long high) {
    fetched ^= entries[((int) high & mask) * width];
  }

  private void allocate(int slots) {
    entries = new long[slots * width];
    mask = slots - 1;
    missesUntilGrowth = slots < mostSlots ? slots : Long.MAX_VALUE;
  }
}
