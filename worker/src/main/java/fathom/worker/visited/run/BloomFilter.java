package fathom.worker.visited.run;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;

/**
 * A Bloom filter for one run: it can tell that a state is not in the run, never that it is. A
 * fingerprint's bits lie in one word, and words follow the order of fingerprints, so sorted
 * candidates read the filter from front to back.
 */
public final class BloomFilter {
  /** The size of a filter while memory allows: about one false positive in 200. */
  static final int FULL_BITS_PER_STATE = 16;

  private static final double MIN_USEFUL_BITS_PER_STATE = 2.5;

  private final FingerprintBuckets buckets;
  private final long states;
  private long[] words;
  private int folds;

  /** Makes an empty filter of at most about {@code limitBytes}. */
  public BloomFilter(RunSpan span, long limitBytes) {
    long bytes = Math.min(span.states() * FULL_BITS_PER_STATE / Byte.SIZE, limitBytes);
    states = span.states();
    words = new long[Math.toIntExact(bytes / Long.BYTES + 1)];
    buckets = new FingerprintBuckets(span.first(), span.last(), words.length);
  }

  public void add(long high, int low) {
    words[buckets.of(high) >> folds] |= bits(high, low);
  }

  /** Lists the indexes of the records that the run may hold, and returns how many there are. */
  public int select(FingerprintRecords records, int[] indexes) {
    long[] data = records.data();
    int width = records.width();
    int size = records.size();
    int count = 0;
    for (int i = 0; i < size; i++) {
      long high = data[i * width];
      long missing =
          bits(high, (int) (data[i * width + 1] >> 32)) & ~words[buckets.of(high) >> folds];
      // The outcome is unpredictable, so the count advances without a branch.
      indexes[count] = i;
      count += Long.numberOfLeadingZeros(missing) >> 6;
    }
    return count;
  }

  /** Halves the filter. One that would no longer be worth its memory lets everything through. */
  public void fold() {
    if (bitsPerState() / 2 < MIN_USEFUL_BITS_PER_STATE) {
      words = new long[] {-1};
      folds = Integer.SIZE - 1;
      return;
    }
    long[] folded = new long[(words.length + 1) / 2];
    for (int i = 0; i < words.length; i++) {
      folded[i / 2] |= words[i];
    }
    words = folded;
    folds++;
  }

  public boolean canFold() {
    return words.length > 1;
  }

  public double bitsPerState() {
    return (double) words.length * Long.SIZE / states;
  }

  public long bytes() {
    return (long) words.length * Long.BYTES;
  }

  private static long bits(long high, int low) {
    int mixed = (int) high + low;
    return 1L << mixed | 1L << (mixed >> 6) | 1L << (mixed >> 12) | 1L << (mixed >> 18);
  }
}
