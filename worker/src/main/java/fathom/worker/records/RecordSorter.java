package fathom.worker.records;

import java.util.Arrays;

/**
 * Sorts records by fingerprint and drops duplicates. One radix pass, with about a slot for each
 * record, leaves them nearly sorted; an insertion pass does the rest.
 */
public final class RecordSorter {
  private int[] starts = new int[0];

  /**
   * Fills {@code out} with one record for each fingerprint of {@code in}: the one of least rank,
   * and among those the first. Taking the first keeps the frontier in the order in which it was
   * found.
   */
  public void sort(FingerprintRecords in, FingerprintRecords out) {
    out.clear();
    out.resize(in.size());
    if (in.size() > 0) {
      distribute(in, out.data());
      out.resize(finish(out.data(), in.size() * in.width(), in.width()) / in.width());
    }
  }

  private void distribute(FingerprintRecords in, long[] to) {
    long[] from = in.data();
    int width = in.width();
    int end = in.size() * width;
    FingerprintBuckets buckets = bucketsOf(from, end, width);
    if (starts.length < buckets.count()) {
      starts = new int[buckets.count() + buckets.count() / 4];
    }
    int[] next = starts;
    Arrays.fill(next, 0, buckets.count(), 0);
    for (int at = 0; at < end; at += width) {
      next[buckets.of(from[at])] += width;
    }
    int sum = 0;
    for (int slot = 0; slot < buckets.count(); slot++) {
      int longs = next[slot];
      next[slot] = sum;
      sum += longs;
    }
    for (int at = 0; at < end; at += width) {
      int slot = buckets.of(from[at]);
      int place = next[slot];
      next[slot] = place + width;
      copy(from, at, to, place, width);
    }
  }

  private static FingerprintBuckets bucketsOf(long[] data, int end, int width) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int at = 0; at < end; at += width) {
      least = Math.min(least, data[at]);
      most = Math.max(most, data[at]);
    }
    return new FingerprintBuckets(least, most, end / width * 2);
  }

  /** Inserts each record into the sorted, distinct prefix, and returns that prefix's length. */
  private static int finish(long[] data, int end, int width) {
    int kept = width;
    for (int at = width; at < end; at += width) {
      if (data[at] > data[kept - width]) {
        copy(data, at, data, kept, width);
        kept += width;
      } else if (insert(data, at, kept, width)) {
        kept += width;
      }
    }
    return kept;
  }

  private static boolean insert(long[] data, int at, int kept, int width) {
    long high = data[at];
    long lowAndRow = data[at + 1];
    long low = lowAndRow >> 32;
    int before = kept - width;
    while (before >= 0
        && (data[before] > high || (data[before] == high && data[before + 1] >> 32 > low))) {
      before -= width;
    }
    if (before >= 0 && data[before] == high && data[before + 1] >> 32 == low) {
      if (width == FingerprintRecords.RANKED && data[at + 3] < data[before + 3]) {
        copy(data, at, data, before, width);
      }
      return false;
    }
    long parent = data[at + 2];
    long last = data[at + width - 1];
    for (int move = kept - width; move > before; move -= width) {
      copy(data, move, data, move + width, width);
    }
    int place = before + width;
    data[place] = high;
    data[place + 1] = lowAndRow;
    data[place + 2] = parent;
    data[place + width - 1] = last;
    return true;
  }

  // The last assignment moves the rank if there is one, without a branch.
  private static void copy(long[] from, int at, long[] to, int place, int width) {
    to[place] = from[at];
    to[place + 1] = from[at + 1];
    to[place + 2] = from[at + 2];
    to[place + width - 1] = from[at + width - 1];
  }
}
