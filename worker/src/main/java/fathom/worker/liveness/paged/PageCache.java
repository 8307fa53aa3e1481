package fathom.worker.liveness.paged;

import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.WorkDirectory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * The memory of some {@link LongArray}s. When it is full, pages not used lately go to a file.
 *
 * <p>Several threads may use the arrays at once, each between {@link #enter} and {@link #leave}. A
 * page is evicted only while all of them have left or are waiting here, so a hit needs no lock. A
 * thread that has entered must not block on another. This object's monitor guards the lists of
 * pages, the arrays' directories and the file.
 */
public final class PageCache implements AutoCloseable {
  static final int PAGE_BITS = 10;
  static final int PAGE_LONGS = 1 << PAGE_BITS;

  private static final int MIN_PAGES = 4;

  /** A page's content, and the objects that keep track of it. */
  private static final int PAGE_BYTES = PAGE_LONGS * Long.BYTES + 80;

  /** To evict stops all threads, so it frees one page in this many. */
  private static final int EVICTED_SHARE = 64;

  private final WorkDirectory directory;
  private final FailureLatch failures;
  private final ReentrantReadWriteLock access = new ReentrantReadWriteLock();
  private final ArrayDeque<Page> clock = new ArrayDeque<>();
  private final ArrayDeque<long[]> free = new ArrayDeque<>();
  private long unmadePages;
  private @Nullable PageFile file;

  /** The array that a page belongs to. */
  interface Owner {
    /**
     * Makes the page's next use go through the cache, and says whether it was used since the last
     * call.
     */
    boolean unmap(int number);
  }

  /** A page that has been written to. It is in memory, in the file, or both. */
  static final class Page {
    final Owner owner;
    final int number;
    long @Nullable [] content;
    boolean isDirty;

    /** Its slot in the file; negative if it has none. */
    private int slot = -1;

    private int checksum;

    Page(Owner owner, int number) {
      this.owner = owner;
      this.number = number;
    }
  }

  public PageCache(long budgetBytes, WorkDirectory directory, FailureLatch failures) {
    this.directory = directory;
    this.failures = failures;
    unmadePages = Math.max(MIN_PAGES, budgetBytes / PAGE_BYTES);
  }

  public void enter() {
    access.readLock().lock();
  }

  public void leave() {
    access.readLock().unlock();
  }

  /** Lets others run and evict pages, for a thread that has entered and waits for one of them. */
  @SuppressWarnings("ThreadPriorityCheck") // The other may need this core.
  void pause() {
    leave();
    Thread.yield();
    enter();
    failures.check();
  }

  /** Brings a page into memory, or else makes room for the next attempt. */
  void load(Page page) {
    long[] content = takeZeros();
    if (content == null) {
      makeRoom();
      return;
    }
    synchronized (this) {
      if (page.content != null) {
        free.push(content);
        return;
      }
      if (page.slot >= 0) {
        file().read(page.slot, page.checksum, content);
      }
      page.content = content;
      clock.add(page);
    }
  }

  private long @Nullable [] takeZeros() {
    long[] used;
    synchronized (this) {
      used = free.poll();
      if (used == null && unmadePages == 0) {
        return null;
      }
      unmadePages -= used == null ? 1 : 0;
    }
    if (used == null) {
      return new long[PAGE_LONGS];
    }
    Arrays.fill(used, 0);
    return used;
  }

  private void makeRoom() {
    boolean hasEntered = access.getReadHoldCount() > 0;
    if (hasEntered) {
      leave();
    }
    access.writeLock().lock();
    try {
      evictSome();
    } finally {
      if (hasEntered) {
        enter();
      }
      access.writeLock().unlock();
    }
  }

  private synchronized void evictSome() {
    failures.check();
    for (int left = free.isEmpty() ? clock.size() / EVICTED_SHARE + 1 : 0; left > 0; left--) {
      Page oldest = clock.remove();
      while (oldest.owner.unmap(oldest.number)) {
        clock.add(oldest);
        oldest = clock.remove();
      }
      free.push(evict(oldest));
    }
  }

  private long[] evict(Page page) {
    long[] content = Objects.requireNonNull(page.content);
    if (page.isDirty) {
      if (page.slot < 0) {
        page.slot = file().takeSlot();
      }
      page.checksum = file().write(page.slot, content);
    }
    page.isDirty = false;
    page.content = null;
    return content;
  }

  /** Takes back all the pages of an array, among which there may be gaps. */
  synchronized void release(Owner owner, Page[] pages) {
    clock.removeIf(page -> page.owner == owner);
    for (Page page : pages) {
      if (page != null && page.content != null) {
        free.push(page.content);
      }
      if (page != null && page.slot >= 0) {
        file().giveSlot(page.slot);
      }
    }
  }

  private PageFile file() {
    if (file == null) {
      file = new PageFile(directory, PAGE_LONGS);
    }
    return file;
  }

  /** Deletes the file. No array may be used afterwards. */
  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
