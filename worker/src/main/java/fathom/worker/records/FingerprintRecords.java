package fathom.worker.records;

import java.util.Arrays;

/**
 * A growing list of states' fingerprints, flat in one array so that a state costs no object. A
 * record is three longs: the fingerprint's high part; its low part in the upper 32 bits and a row
 * number in the lower; and the high part of the parent's fingerprint. In a reduced model, the
 * state's rank is a fourth.
 */
public final class FingerprintRecords {
  /** The longs of a record without a rank. */
  public static final int PLAIN = 3;

  /** The longs of a record with a rank. */
  public static final int RANKED = 4;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final int width;
  private long[] data = new long[0];
  private int size;

  /** Makes an empty list of {@link #PLAIN} or {@link #RANKED} records. */
  public FingerprintRecords(int width) {
    this.width = width;
  }

  public int width() {
    return width;
  }

  public int size() {
    return size;
  }

  /** The array itself, for hot loops. It is replaced when the list grows. */
  public long[] data() {
    return data;
  }

  /** Sets the size. Records beyond the old size are undefined until they are written. */
  public void resize(int newSize) {
    int longs = Math.multiplyExact(newSize, width);
    if (longs > data.length) {
      data = Arrays.copyOf(data, Math.max(longs, data.length + data.length / width / 4 * width));
    }
    size = newSize;
  }

  public void clear() {
    size = 0;
  }

  /** Appends a record. The rank is ignored if records are plain. */
  public void add(long high, int low, int row, long parent, long rank) {
    int at = size * width;
    if (at == data.length) {
      resize(size + 1);
    } else {
      size++;
    }
    data[at] = high;
    data[at + 1] = (long) low << 32 | Integer.toUnsignedLong(row);
    data[at + 2] = parent;
    if (width == RANKED) {
      data[at + 3] = rank;
    }
  }

  /** Appends {@code count} records of an array, from the record at index {@code from}. */
  public void addAll(long[] source, int from, int count) {
    int at = size * width;
    resize(size + count);
    System.arraycopy(source, from * width, data, at, count * width);
  }

  /** Removes the records at the first {@code count} indexes, which ascend. */
  public void removeAll(int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      int from = indexes[i] + 1;
      int end = i + 1 < count ? indexes[i + 1] : size;
      System.arraycopy(data, from * width, data, (from - i - 1) * width, (end - from) * width);
    }
    size -= count;
  }

  /**
   * A hash of the fingerprints and their parents, in which their order does not count. The digests
   * of two lists add up to that of both. Checkpoints hold these values.
   */
  public long digest() {
    long sum = 0;
    for (int i = 0; i < size; i++) {
      sum += mix(mix(high(i) + low(i) * MULTIPLIER) + parent(i));
    }
    return sum;
  }

  private static long mix(long value) {
    long product = (value ^ value >>> 32) * MULTIPLIER;
    return product ^ product >>> 29;
  }

  public long high(int index) {
    return data[index * width];
  }

  public int low(int index) {
    return (int) (data[index * width + 1] >> 32);
  }

  /** The state's position among all the states in the blocks of its level, unsigned. */
  public int row(int index) {
    return (int) data[index * width + 1];
  }

  public long parent(int index) {
    return data[index * width + 2];
  }

  public long rank(int index) {
    return width == RANKED ? data[index * width + 3] : 0;
  }
}
