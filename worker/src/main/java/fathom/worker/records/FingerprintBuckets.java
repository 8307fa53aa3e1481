package fathom.worker.records;

/**
 * Cuts a range of fingerprints into equal buckets, in order. Fingerprints are evenly distributed,
 * so a fingerprint's position follows from its value, without a search. An uneven distribution
 * costs time, never correctness.
 */
public final class FingerprintBuckets {
  private final long first;
  private final long factor;
  private final int count;

  /** Cuts the high parts from {@code first} to {@code last}, both included, in signed order. */
  public FingerprintBuckets(long first, long last, int count) {
    this.first = first;
    this.count = count;
    // Distances are halved to fit a signed long. The cast saturates if the range is tiny.
    this.factor = (long) (0x1p64 * count / (((last - first) >>> 1) + 1.0));
  }

  public int count() {
    return count;
  }

  /** The bucket of a high part. One outside the range gets the nearest bucket. */
  public int of(long high) {
    long bucket = Math.multiplyHigh((Math.max(high, first) - first) >>> 1, factor);
    return bucket < count ? (int) bucket : count - 1;
  }
}
