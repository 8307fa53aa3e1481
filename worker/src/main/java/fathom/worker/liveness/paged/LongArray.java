package fathom.worker.liveness.paged;

import fathom.worker.liveness.paged.PageCache.Page;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * An unbounded array, all zeros at first. Only the pages that are written take space. Threads may
 * share it under the rules of {@link PageCache}. As in a plain array, {@link #get} and {@link #set}
 * order nothing among them; the other accesses are volatile.
 */
public final class LongArray implements AutoCloseable {
  /** What an element holds between {@link #lock} and the write that ends it. */
  public static final long LOCKED = Long.MAX_VALUE;

  private static final int MASK = PageCache.PAGE_LONGS - 1;
  private static final int SPINS_PER_PAUSE = 64;
  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

  private final PageCache cache;
  private final PageCache.Owner owner = this::unmap;

  // The cache learns of a use only when a page is missing here, so that a hit costs one test. These
  // are read without a lock: an outdated one can only lack a page, which is then looked up again.
  private long[][] readable = new long[0][];
  private long[][] writable = new long[0][];
  private Page[] pages = new Page[0];

  public LongArray(PageCache cache) {
    this.cache = cache;
  }

  public long get(long index) {
    int number = (int) (index >>> PageCache.PAGE_BITS);
    long[][] mapped = readable;
    long[] page = number < mapped.length ? mapped[number] : null;
    return page != null ? page[(int) index & MASK] : getUnmapped(number, index);
  }

  private long getUnmapped(int number, long index) {
    Page[] known = pages;
    boolean isWritten = number < known.length && known[number] != null;
    return isWritten ? fetch(index, false)[(int) index & MASK] : 0;
  }

  public void set(long index, long value) {
    pageToWrite(index)[(int) index & MASK] = value;
  }

  /** Reads an element that other threads may be writing. Its page counts as written. */
  public long getVolatile(long index) {
    return (long) ELEMENT.getVolatile(pageToWrite(index), (int) index & MASK);
  }

  /** Writes an element after all that the thread has written before. */
  public void setRelease(long index, long value) {
    ELEMENT.setRelease(pageToWrite(index), (int) index & MASK, value);
  }

  public boolean compareAndSet(long index, long expected, long value) {
    return ELEMENT.compareAndSet(pageToWrite(index), (int) index & MASK, expected, value);
  }

  public long getAndAdd(long index, long added) {
    return (long) ELEMENT.getAndAdd(pageToWrite(index), (int) index & MASK, added);
  }

  /** Takes an element's value for this thread alone, until {@link #setRelease} puts one back. */
  public long lock(long index) {
    for (int spins = 1; ; spins++) {
      long value = getVolatile(index);
      if (value != LOCKED && compareAndSet(index, value, LOCKED)) {
        return value;
      } else if (spins % SPINS_PER_PAUSE == 0) {
        cache.pause();
      }
      Thread.onSpinWait();
    }
  }

  private long[] pageToWrite(long index) {
    int number = (int) (index >>> PageCache.PAGE_BITS);
    long[][] mapped = writable;
    long[] page = number < mapped.length ? mapped[number] : null;
    return page != null ? page : fetch(index, true);
  }

  private long[] fetch(long index, boolean writes) {
    while (true) {
      Page page;
      synchronized (cache) {
        page = pageAt(Math.toIntExact(index >>> PageCache.PAGE_BITS));
        long[] content = page.content;
        if (content != null) {
          page.isDirty |= writes;
          // A thread that finds the page without the lock must also find its content.
          VarHandle.releaseFence();
          readable[page.number] = content;
          writable[page.number] = page.isDirty ? content : null;
          return content;
        }
      }
      cache.load(page);
    }
  }

  private Page pageAt(int number) {
    if (number >= pages.length) {
      int length = Math.max(number + 1, pages.length + pages.length / 2);
      long[][] longerReadable = Arrays.copyOf(readable, length);
      long[][] longerWritable = Arrays.copyOf(writable, length);
      Page[] longerPages = Arrays.copyOf(pages, length);
      // No thread may see one of them before its elements.
      VarHandle.releaseFence();
      readable = longerReadable;
      writable = longerWritable;
      pages = longerPages;
    }
    Page page = pages[number];
    if (page == null) {
      page = new Page(owner, number);
      pages[number] = page;
    }
    return page;
  }

  private boolean unmap(int number) {
    boolean wasUsed = readable[number] != null;
    readable[number] = null;
    writable[number] = null;
    return wasUsed;
  }

  /** Gives the pages back, which leaves all zeros. No other thread may be using the array. */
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
