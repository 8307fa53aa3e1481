package fathom.worker.resource;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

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

  private static final int BUNDLE_PAGES = 32;

  private final Deque<long[][]> freeBundles = new ConcurrentLinkedDeque<>();

  /** Makes a local pool for one thread. */
  public Local newLocalPool() {
    return new Local();
  }

  /**
   * A few pages that one thread holds. It trades them with the other threads a bundle at a time.
   */
  public final class Local {
    private final ArrayDeque<long[]> held = new ArrayDeque<>();

    private Local() {}

    public long[] take() {
      if (held.isEmpty()) {
        long[][] bundle = freeBundles.poll();
        if (bundle == null) {
          return new long[PAGE_LONGS];
        }
        Collections.addAll(held, bundle);
      }
      return held.pop();
    }

    /** Takes a page back. An array of another length is left to the collector. */
    public void give(long[] page) {
      if (page.length == PAGE_LONGS) {
        held.push(page);
        if (held.size() >= 2 * BUNDLE_PAGES) {
          long[][] bundle = new long[BUNDLE_PAGES][];
          Arrays.setAll(bundle, i -> held.removeLast());
          freeBundles.push(bundle);
        }
      }
    }
  }
}
