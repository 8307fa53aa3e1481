package fathom.worker.liveness.paged;

import fathom.worker.liveness.paged.PageCache.Page;
import java.util.Arrays;

/** An unbounded array, all zeros at first. Only the pages that are written take space. */
public final class LongArray implements AutoCloseable {
  private static final int MASK = PageCache.PAGE_LONGS - 1;

  private final PageCache cache;
  private final PageCache.Owner owner = this::unmap;

  // The cache learns of a use only when a page is missing here, so that a hit costs one test.
  private long[][] readable = new long[0][];
  private long[][] writable = new long[0][];
  private Page[] pages = new Page[0];

  public LongArray(PageCache cache) {
    this.cache = cache;
  }

  public long get(long index) {
    int number = (int) (index >>> PageCache.PAGE_BITS);
    long[] page = number < readable.length ? readable[number] : null;
    if (page != null) {
      return page[(int) index & MASK];
    }
    Page known = number < pages.length ? pages[number] : null;
    return known == null ? 0 : map(known, false)[(int) index & MASK];
  }

  public void set(long index, long value) {
    int number = (int) (index >>> PageCache.PAGE_BITS);
    long[] page = number < writable.length ? writable[number] : null;
    if (page == null) {
      page = map(pageAt(Math.toIntExact(index >>> PageCache.PAGE_BITS)), true);
    }
    page[(int) index & MASK] = value;
  }

  private Page pageAt(int number) {
    if (number >= pages.length) {
      int length = Math.max(number + 1, pages.length + pages.length / 2);
      readable = Arrays.copyOf(readable, length);
      writable = Arrays.copyOf(writable, length);
      pages = Arrays.copyOf(pages, length);
    }
    Page page = pages[number];
    if (page == null) {
      page = new Page(owner, number);
      pages[number] = page;
    }
    return page;
  }

  private long[] map(Page page, boolean writes) {
    long[] content = cache.fetch(page);
    page.isDirty |= writes;
    readable[page.number] = content;
    writable[page.number] = page.isDirty ? content : null;
    return content;
  }

  private boolean unmap(int number) {
    boolean wasUsed = readable[number] != null;
    readable[number] = null;
    writable[number] = null;
    return wasUsed;
  }

  /** Gives the pages back, which leaves all zeros. */
  @Override
  public void close() {
    if (pages.length > 0) {
      cache.release(owner, pages);
    }
    readable = new long[0][];
    writable = new long[0][];
    pages = new Page[0];
  }
}
