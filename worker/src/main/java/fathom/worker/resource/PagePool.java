package fathom.worker.resource;

import java.util.ArrayDeque;

/**
 * Reusable arrays of one size, for blocks, candidates and runs. All three outlive the young
 * generation, so allocating them afresh would fill the old generation with garbage at every level.
 * A page is allocated only when none is free, and a reused page still has its old content.
 */
public final class PagePool {
  /** The length of a page. */
  public static final int PAGE_LONGS = 640;

  /** The size of a page's content. */
  public static final int PAGE_BYTES = PAGE_LONGS * Long.BYTES;

  private static final int TRANSFER_PAGES = 32;

  private final ArrayDeque<long[]> free = new ArrayDeque<>();

  /** Makes a local pool for one thread. */
  public Local newLocalPool() {
    return new Local();
  }

  private synchronized void move(ArrayDeque<long[]> from, ArrayDeque<long[]> to) {
    for (int i = 0; i < TRANSFER_PAGES && !from.isEmpty(); i++) {
      to.push(from.pop());
    }
  }

  /** A few pages that one thread holds, so that it seldom takes the pool's lock. */
  public final class Local {
    private final ArrayDeque<long[]> held = new ArrayDeque<>();

    private Local() {}

    public long[] take() {
      if (held.isEmpty()) {
        move(free, held);
      }
      return held.isEmpty() ? new long[PAGE_LONGS] : held.pop();
    }

    /** Takes a page back. An array of another length is left to the collector. */
    public void give(long[] page) {
      if (page.length == PAGE_LONGS) {
        held.push(page);
        if (held.size() >= 2 * TRANSFER_PAGES) {
          move(held, free);
        }
      }
    }
  }
}
