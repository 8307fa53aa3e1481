package fathom.worker.visited.run;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A run in pages of the heap. Two states take five longs: their high parts, their low parts
 * together, and their parents. The last page is cut to size, so a run of one state is small.
 */
public final class MemoryRun implements SortedRun {
  private static final int PAIR_LONGS = 5;
  private static final int LOWS = 2;
  private static final int PARENTS = 3;
  private static final int PAGE_STATES = PagePool.PAGE_LONGS / PAIR_LONGS * 2;
  private static final int OBJECT_BYTES = 280;
  private static final int INDEX_BYTES = 3;
  private static final int SLOT_STATES = 8;
  private static final int FETCHED_STATES = 64;

  private final long[][] pages;
  private final int size;
  private final RunSpan span;
  private final BloomFilter filter;

  // For each bucket, the index of its first state.
  private final FingerprintBuckets buckets;
  private final int[] starts;

  private MemoryRun(long[][] pages, int size) {
    this.pages = pages;
    this.size = size;
    span = new RunSpan(size, high(0), high(size - 1));
    filter = new BloomFilter(span, Long.MAX_VALUE);
    buckets = new FingerprintBuckets(span.first(), span.last(), size / SLOT_STATES + 1);
    starts = new int[buckets.count() + 1];
    for (int i = 0; i < pages.length; i++) {
      index(pages[i], Math.min(PAGE_STATES, size - i * PAGE_STATES));
    }
    for (int slot = 1; slot < starts.length; slot++) {
      starts[slot] += starts[slot - 1];
    }
  }

  private void index(long[] page, int states) {
    for (int i = 0; i < states; i++) {
      long high = high(page, i);
      filter.add(high, low(page, i));
      starts[buckets.of(high) + 1]++;
    }
  }

  @Override
  public RunSpan span() {
    return span;
  }

  @Override
  public long digest() {
    var states = new FingerprintRecords(FingerprintRecords.PLAIN);
    long sum = 0;
    try (Reader reader = read()) {
      while (reader.next(states)) {
        sum += states.digest();
      }
    }
    return sum;
  }

  public BloomFilter filter() {
    return filter;
  }

  /** About the size of a run of so many states. */
  public static long bytesOf(long states) {
    return states * (PAIR_LONGS * Long.BYTES / 2 + INDEX_BYTES) + OBJECT_BYTES;
  }

  public long bytes() {
    long indexBytes = filter.bytes() + (long) starts.length * Integer.BYTES;
    return (long) size * PAIR_LONGS * Long.BYTES / 2 + indexBytes + OBJECT_BYTES;
  }

  /**
   * Of the first {@code count} indexes into the sorted candidates, keeps those whose whole
   * fingerprint is in this run, and returns their number.
   */
  public int confirm(FingerprintRecords candidates, int[] indexes, int count) {
    int[] places = new int[Math.min(count, FETCHED_STATES)];
    int found = 0;
    for (int from = 0; from < count; from += places.length) {
      int group = Math.min(places.length, count - from);
      // This loop has no branch on what it loads, so its cache misses overlap.
      for (int i = 0; i < group; i++) {
        places[i] = startNear(candidates.high(indexes[from + i]));
      }
      for (int i = 0; i < group; i++) {
        int index = indexes[from + i];
        if (holds(candidates.high(index), candidates.low(index), places[i])) {
          indexes[found++] = index;
        }
      }
    }
    return found;
  }

  /** An index at or a little before the first state that is not below {@code high}. */
  private int startNear(long high) {
    int start = starts[buckets.of(high)];
    int ahead = Math.min(size - 1, start + SLOT_STATES / 2);
    // Halved, so that the difference cannot overflow.
    long isBelow = ((high(ahead) >> 1) - (high >> 1)) >> 63;
    return start + ((ahead - start) & (int) isBelow);
  }

  private int seek(long high, int from) {
    int at = from;
    while (at < size && high(at) < high) {
      at++;
    }
    return at;
  }

  private boolean holds(long high, int low, int from) {
    for (int at = seek(high, from); at < size && high(at) == high; at++) {
      if (low(page(at), at) == low) {
        return true;
      }
    }
    return false;
  }

  @Override
  public OptionalLong parentOf(long high) {
    int at = seek(high, startNear(high));
    boolean isHeld = at < size && high(at) == high;
    return isHeld ? OptionalLong.of(parent(page(at), at)) : OptionalLong.empty();
  }

  @Override
  public Reader consume(PagePool.Local pool) {
    // Each page is freed as soon as it is read, so a merge needs no memory beyond its inputs.
    return reader(pool::give);
  }

  @Override
  public Reader read() {
    return reader(page -> {});
  }

  private Reader reader(Consumer<long[]> onPageRead) {
    return new Reader() {
      private int next;

      @Override
      public boolean next(FingerprintRecords into) {
        if (next == pages.length) {
          return false;
        }
        decode(pages[next], Math.min(PAGE_STATES, size - next * PAGE_STATES), into);
        onPageRead.accept(pages[next++]);
        return true;
      }

      @Override
      public void close() {}
    };
  }

  private static void decode(long[] page, int states, FingerprintRecords into) {
    into.resize(states);
    long[] data = into.data();
    for (int i = 0; i < states; i++) {
      data[i * FingerprintRecords.PLAIN] = high(page, i);
      data[i * FingerprintRecords.PLAIN + 1] = (long) low(page, i) << 32;
      data[i * FingerprintRecords.PLAIN + 2] = parent(page, i);
    }
  }

  private long high(int index) {
    return high(page(index), index);
  }

  private long[] page(int index) {
    return pages[(index & Integer.MAX_VALUE) / PAGE_STATES];
  }

  private static long high(long[] page, int index) {
    return page[pair(index) + (index & 1)];
  }

  private static int low(long[] page, int index) {
    return (int) (page[pair(index) + LOWS] >> (index << 5));
  }

  private static long parent(long[] page, int index) {
    return page[pair(index) + PARENTS + (index & 1)];
  }

  private static int pair(int index) {
    return ((index & (PAGE_STATES - 1)) >> 1) * PAIR_LONGS;
  }

  /** Collects sorted records into a run. */
  public static final class Builder {
    private final PagePool.Local pool;
    private final List<long[]> pages = new ArrayList<>();
    private long[] page = new long[0];
    private int size;

    public Builder(PagePool.Local pool) {
      this.pool = pool;
    }

    /** Adds records that all lie above the earlier ones. */
    public void append(FingerprintRecords sorted) {
      int done = 0;
      while (done < sorted.size()) {
        int used = size & (PAGE_STATES - 1);
        if (used == 0) {
          page = pool.take();
          pages.add(page);
        }
        int count = Math.min(sorted.size() - done, PAGE_STATES - used);
        encode(sorted, done, count, page, used);
        size = Math.addExact(size, count);
        done += count;
      }
    }

    private static void encode(
        FingerprintRecords sorted, int from, int count, long[] page, int used) {
      for (int i = 0; i < count; i++) {
        int pair = pair(used + i);
        int odd = (used + i) & 1;
        long low = Integer.toUnsignedLong(sorted.low(from + i));
        page[pair + odd] = sorted.high(from + i);
        page[pair + LOWS] = odd == 0 ? low : page[pair + LOWS] | low << 32;
        page[pair + PARENTS + odd] = sorted.parent(from + i);
      }
    }

    public boolean isEmpty() {
      return size == 0;
    }

    public MemoryRun build() {
      int usedLongs = pair(size - 1) + PAIR_LONGS;
      if (usedLongs < page.length) {
        pages.set(pages.size() - 1, Arrays.copyOf(page, usedLongs));
        pool.give(page);
      }
      return new MemoryRun(pages.toArray(new long[0][]), size);
    }
  }
}
