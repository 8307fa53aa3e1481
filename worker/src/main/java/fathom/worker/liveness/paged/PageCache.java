package fathom.worker.liveness.paged;

import fathom.worker.resource.WorkDirectory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The memory of some {@link LongArray}s. When it is full, a page not used lately goes to a file.
 */
public final class PageCache implements AutoCloseable {
  static final int PAGE_BITS = 10;
  static final int PAGE_LONGS = 1 << PAGE_BITS;

  private static final int MIN_PAGES = 4;

  /** A page's content, and the objects that keep track of it. */
  private static final int PAGE_BYTES = PAGE_LONGS * Long.BYTES + 80;

  private final WorkDirectory directory;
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

  public PageCache(long budgetBytes, WorkDirectory directory) {
    this.directory = directory;
    unmadePages = Math.max(MIN_PAGES, budgetBytes / PAGE_BYTES);
  }

  long[] fetch(Page page) {
    long[] content = page.content;
    if (content == null) {
      content = take();
      if (page.slot < 0) {
        Arrays.fill(content, 0);
      } else {
        file().read(page.slot, page.checksum, content);
      }
      page.content = content;
      clock.add(page);
    }
    return content;
  }

  private long[] take() {
    if (!free.isEmpty()) {
      return free.pop();
    }
    if (unmadePages > 0) {
      unmadePages--;
      return new long[PAGE_LONGS];
    }
    Page oldest = clock.remove();
    while (oldest.owner.unmap(oldest.number)) {
      clock.add(oldest);
      oldest = clock.remove();
    }
    return evict(oldest);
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
  void release(Owner owner, Page[] pages) {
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
