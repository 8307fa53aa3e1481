package fathom.model.sketch;

import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.LongStream;

/**
 * Says how many distinct values occur down to each depth: exactly below {@link #KEPT}, and beyond
 * that with a standard error of 1.6%.
 *
 * <p>It keeps a value's hash if that is among the least of those that occur at its depth or above,
 * and the gaps between the least hashes give the count. What is kept follows from the values alone,
 * so threads may count the same value, and their sketches may be added up in any order.
 *
 * @param settled the kept entries, in ascending order. An entry is a hash above a depth.
 * @param pending further entries, which wait so that adding a few costs little
 */
public record DistinctValues(long[] settled, long[] pending) {
  /** How many hashes stand for the values down to one depth. */
  public static final int KEPT = 4096;

  private static final int DEPTH_BITS = 24;
  private static final int HASH_BITS = Long.SIZE - 1 - DEPTH_BITS;
  private static final int MAX_DEPTH = (1 << DEPTH_BITS) - 1;
  private static final int MAX_PENDING = 4 * KEPT;
  private static final long[] NO_ENTRIES = {};

  public DistinctValues plus(DistinctValues other) {
    var sum = new DistinctValues(settled, join(pending, join(other.settled, other.pending)));
    return sum.pending.length > MAX_PENDING ? sum.compact() : sum;
  }

  private static long[] join(long[] first, long[] second) {
    long[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** Returns the same sketch with nothing pending, which answers questions sooner. */
  public DistinctValues compact() {
    if (pending.length == 0) {
      return this;
    }
    long[] all = join(settled, pending);
    Arrays.sort(all);
    // The least depths among the lesser hashes.
    var depths = new PriorityQueue<Integer>(Comparator.reverseOrder());
    int size = 0;
    long previous = -1;
    for (long entry : all) {
      if (hash(entry) != previous && (depths.size() < KEPT || depth(entry) < depths.element())) {
        all[size++] = entry;
        depths.add(depth(entry));
        if (depths.size() > KEPT) {
          depths.remove();
        }
      }
      previous = hash(entry);
    }
    return new DistinctValues(Arrays.copyOf(all, size), NO_ENTRIES);
  }

  /** Returns how many values occur at a depth or above it. */
  public long count(int depth) {
    int count = 0;
    for (long entry : compact().settled) {
      if (depth(entry) <= depth && ++count == KEPT) {
        return Math.max(KEPT, Math.round(Math.scalb(KEPT - 1.0, HASH_BITS) / (double) hash(entry)));
      }
    }
    return count;
  }

  /** Returns the greatest depth at which it knows of a new value. */
  public int lastNewDepth() {
    return Arrays.stream(compact().settled).mapToInt(DistinctValues::depth).max().orElse(0);
  }

  private static long hash(long entry) {
    return entry >>> DEPTH_BITS;
  }

  private static int depth(long entry) {
    return (int) entry & MAX_DEPTH;
  }

  /** One thread's values, which it meets from the least depth on. */
  public static final class Collector {
    /** The least hashes so far, in ascending order. */
    private long[] least = new long[8];

    private int size;
    private LongStream.Builder added = LongStream.builder();

    /**
     * Adds a value, and returns whether there is more to {@link #take} for it.
     *
     * @param wholeHash must be spread evenly over its high bits
     */
    public boolean add(long wholeHash, int depth) {
      long hash = wholeHash >>> (Long.SIZE - HASH_BITS);
      if (size == KEPT && hash >= least[KEPT - 1]) {
        return false;
      }
      int at = ~Arrays.binarySearch(least, 0, size, hash);
      if (at < 0) {
        return false;
      }
      size = Math.min(KEPT, size + 1);
      if (size > least.length) {
        least = Arrays.copyOf(least, 2 * least.length);
      }
      System.arraycopy(least, at, least, at + 1, size - 1 - at);
      least[at] = hash;
      added.add(hash << DEPTH_BITS | Math.min(depth, MAX_DEPTH));
      return true;
    }

    /** Returns what was added since the last call. */
    public DistinctValues take() {
      var taken = new DistinctValues(NO_ENTRIES, added.build().toArray());
      added = LongStream.builder();
      return taken;
    }
  }
}
