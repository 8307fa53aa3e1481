package fathom.worker.visited;

import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/**
 * A run in pages of the heap. Two states take five longs: their high parts, their low parts
 * together, and their parents. The last page is cut to size, so a run of one state is small.
 */
final class MemoryRun implements Run {
  private static final int PAIR_LONGS = 5;
  private static final int LOWS = 2;
  private static final int PARENTS = 3;
  private static final int PAGE_STATES = PagePool.PAGE_LONGS / PAIR_LONGS * 2;
  private static final int OBJECT_BYTES = 200;
  private static final int GUESSES = 3;
  private static final int NEAR = 8;

  private final long[][] pages;
  private final int size;
  private final Span span;
  private final Filter filter;
  private final double statesPerHigh;

  private MemoryRun(long[][] pages, int size) {
    this.pages = pages;
    this.size = size;
    span = new Span(size, high(0), high(size - 1));
    statesPerHigh = size / ((double) span.last() - (double) span.first() + 1);
    filter = new Filter(span, Long.MAX_VALUE);
    for (int i = 0; i < size; i++) {
      filter.add(high(i), low(i));
    }
  }

  @Override
  public Span span() {
    return span;
  }

  @Override
  public Filter filter() {
    return filter;
  }

  long bytes() {
    return (long) size * PAIR_LONGS * Long.BYTES / 2 + filter.bytes() + OBJECT_BYTES;
  }

  @Override
  public int confirm(Records candidates, int[] indexes, int count, Workbench bench) {
    int found = 0;
    int at = 0;
    for (int i = 0; i < count; i++) {
      int index = indexes[i];
      long high = candidates.high(index);
      at = seek(high, at);
      for (int tie = at; tie < size && high(tie) == high; tie++) {
        if (low(tie) == candidates.low(index)) {
          indexes[found++] = index;
        }
      }
    }
    return found;
  }

  @Override
  public OptionalLong parentOf(long high, Workbench bench) {
    int at = seek(high, 0);
    return high(at) == high ? OptionalLong.of(parent(at)) : OptionalLong.empty();
  }

  /** Finds the first state that is not below {@code high}, or else the last state. */
  private int seek(long high, int start) {
    int at = start;
    for (int guess = 0; guess < GUESSES; guess++) {
      long step = (long) (((high >> 1) - (high(at) >> 1)) * 2.0 * statesPerHigh);
      if (step > -NEAR && step < NEAR) {
        break;
      }
      at += (int) Math.max(-at, Math.min(size - 1 - at, step));
    }
    while (at < size - 1 && high(at) < high) {
      at++;
    }
    while (at > 0 && high(at - 1) >= high) {
      at--;
    }
    return at;
  }

  @Override
  public Reader consume(Workbench bench) {
    return new Reader() {
      private int at;

      @Override
      public boolean next(Records into) {
        if (at == size) {
          return false;
        }
        long[] page = pages[at / PAGE_STATES];
        for (int end = Math.min(size, at + PAGE_STATES); at < end; at++) {
          into.add(high(at), low(at), 0, parent(at), 0);
        }
        // At once, so that a merge needs no room beside its inputs.
        bench.stash().give(page);
        return true;
      }

      @Override
      public void close() {}
    };
  }

  private long high(int index) {
    return page(index)[pair(index) + (index & 1)];
  }

  private int low(int index) {
    return (int) (page(index)[pair(index) + LOWS] >> (index << 5));
  }

  private long parent(int index) {
    return page(index)[pair(index) + PARENTS + (index & 1)];
  }

  private long[] page(int index) {
    return pages[(index & Integer.MAX_VALUE) / PAGE_STATES];
  }

  private static int pair(int index) {
    return ((index & (PAGE_STATES - 1)) >> 1) * PAIR_LONGS;
  }

  /** Collects sorted records into a run. */
  static final class Builder {
    private final PagePool.Stash stash;
    private final List<long[]> pages = new ArrayList<>();
    private long[] page = new long[0];
    private int size;

    Builder(PagePool.Stash stash) {
      this.stash = stash;
    }

    /** Adds records that all lie above the earlier ones. */
    void append(Records sorted) {
      int first = size;
      size = Math.addExact(size, sorted.size());
      for (int i = 0; i < sorted.size(); i++) {
        int index = first + i;
        if ((index & (PAGE_STATES - 1)) == 0) {
          page = stash.take();
          pages.add(page);
        }
        int pair = pair(index);
        long low = Integer.toUnsignedLong(sorted.low(i));
        page[pair + (index & 1)] = sorted.high(i);
        page[pair + LOWS] = (index & 1) == 0 ? low : page[pair + LOWS] | low << 32;
        page[pair + PARENTS + (index & 1)] = sorted.parent(i);
      }
    }

    boolean isEmpty() {
      return size == 0;
    }

    MemoryRun build() {
      int usedLongs = pair(size - 1) + PAIR_LONGS;
      if (usedLongs < page.length) {
        pages.set(pages.size() - 1, Arrays.copyOf(page, usedLongs));
        stash.give(page);
      }
      return new MemoryRun(pages.toArray(new long[0][]), size);
    }
  }
}
