package fathom.worker.search;

/**
 * The fingerprints that one thread routed lately, which drops many duplicates before they are sent.
 * Forgetting one only costs a needless candidate. It holds all 96 bits, so it never mistakes one
 * state for another.
 *
 * <p>It stays small enough for the processor's cache, unless a far larger one would drop most of
 * what it lets through. A second table, which holds only a sample of the fingerprints, shows
 * whether that is so.
 */
final class RecentCache {
  private static final int FIRST_SLOTS = 256;
  private static final int SMALL_BYTES = 256 << 10;

  /** One fingerprint in so many is sampled, so the sample stands for a cache that much larger. */
  private static final int SAMPLING = 64;

  private static final int SAMPLES_PER_REVIEW = 1 << 12;

  /** Tells a slot in use from an empty one, which would look like the fingerprint zero. */
  private static final long USED = 1L << 32;

  private final boolean ranked;
  private final int width;
  private final long smallSlots;
  private final long largeSlots;
  private long[] entries = new long[0];
  private int mask;

  @SuppressWarnings("UnusedVariable")
  private long fetched;

  private long missesUntilGrowth;

  /**
   * The sampled fingerprints' high halves. It is empty unless the cache is as large as a small one
   * gets.
   */
  private long[] sample = new long[0];

  private int samples;
  private int repeatedSamples;

  RecentCache(long budgetBytes, boolean ranked) {
    this.ranked = ranked;
    width = ranked ? 3 : 2;
    smallSlots = slotsIn(Math.min(budgetBytes, SMALL_BYTES));
    largeSlots = slotsIn(budgetBytes);
    allocate((int) Math.min(FIRST_SLOTS, smallSlots));
  }

  private long slotsIn(long bytes) {
    return Long.highestOneBit(Math.max(1, bytes / Long.BYTES / width));
  }

  int slots() {
    return mask + 1;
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
      allocate((int) Math.min(smallSlots, slots() * 4L));
    } else if (low % SAMPLING == 0 && sample.length > 0) {
      noteSample(high);
    }
    return false;
  }

  private void noteSample(long high) {
    int at = (int) high & (sample.length - 1);
    repeatedSamples += sample[at] == high ? 1 : 0;
    sample[at] = high;
    if (++samples == SAMPLES_PER_REVIEW) {
      if (8 * repeatedSamples > 5 * samples) {
        allocate((int) largeSlots);
      }
      samples = 0;
      repeatedSamples = 0;
    }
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
    missesUntilGrowth = slots < smallSlots ? slots : Long.MAX_VALUE;
    boolean mayGrowLarge = slots == smallSlots && largeSlots >= 4 * smallSlots;
    sample = new long[mayGrowLarge ? (int) Math.max(1, largeSlots / SAMPLING) : 0];
  }
}
