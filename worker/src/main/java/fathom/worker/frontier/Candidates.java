package fathom.worker.frontier;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The candidates of a level that one thread received from one sender, in a list for each shard.
 * When memory runs out, the full pages of all lists are spilled together, so that a shard can read
 * its own in long extents.
 */
public final class Candidates {
  private static final int EXTENT_PAGES = 64;
  private static final int RESERVED_PAGES = 16;
  private static final long[] NO_PAGE = {};

  private final Setup setup;
  private final PagePool.Local pool;
  private final IoBuffer buffer;
  private final int width;
  private final int pageLongs;

  // Each shard's open page and how much of it is free, in flat arrays for the hot loop.
  private final long[][] open;
  private final int[] freeLongs;
  private final List<Closed> closed = new ArrayList<>();
  private final BitSet touched = new BitSet();

  private @Nullable SpillFile file;
  private int closedPages;
  private int reservedPages;

  /**
   * What all the lists of a worker have in common.
   *
   * @param width the longs of a record
   * @param sharers how many such sets of lists share the memory
   */
  public record Setup(
      int shards, int width, int sharers, MemoryQuota memory, WorkDirectory directory) {}

  /** A shard's full pages: the older ones in the file, the newer ones in memory. */
  private record Closed(List<SpillFile.Extent> extents, List<long[]> pages) {}

  /** Takes the records at the front of a page, which it must not keep. */
  public interface PageSink {
    void accept(long[] page, int records);
  }

  public Candidates(Setup setup, PagePool.Local pool, IoBuffer buffer) {
    this.setup = setup;
    this.pool = pool;
    this.buffer = buffer;
    width = setup.width;
    pageLongs = PagePool.PAGE_LONGS / width * width;
    open = new long[setup.shards][];
    freeLongs = new int[setup.shards];
    for (int shard = 0; shard < setup.shards; shard++) {
      open[shard] = NO_PAGE;
      closed.add(new Closed(new ArrayList<>(), new ArrayList<>()));
    }
  }

  /** Adds one record of a block to a shard's list; its row becomes a row of the level. */
  public void add(int shard, FingerprintRecords records, int index, long firstRow) {
    if (freeLongs[shard] == 0) {
      nextPage(shard);
    }
    long[] page = open[shard];
    int place = pageLongs - freeLongs[shard];
    freeLongs[shard] -= width;
    long[] data = records.data();
    int at = index * width;
    page[place] = data[at];
    page[place + 1] = data[at + 1] + firstRow;
    page[place + 2] = data[at + 2];
    page[place + width - 1] = data[at + width - 1];
  }

  private void nextPage(int shard) {
    if (open[shard] == NO_PAGE) {
      touched.set(shard);
    } else {
      closed.get(shard).pages.add(open[shard]);
      if (++closedPages > reservedPages) {
        reserveOrSpill();
      }
    }
    open[shard] = pool.take();
    freeLongs[shard] = pageLongs;
  }

  private void reserveOrSpill() {
    MemoryQuota memory = setup.memory;
    long bytes = (long) RESERVED_PAGES * PagePool.PAGE_BYTES;
    if (memory.tryTake(bytes)) {
      reservedPages += RESERVED_PAGES;
    } else if ((long) closedPages * PagePool.PAGE_BYTES * 2 * setup.sharers < memory.limitBytes()) {
      // Other threads hold most of the memory and will spill. This one has too little to be worth a
      // write.
      memory.take(bytes);
      reservedPages += RESERVED_PAGES;
    } else {
      spill();
    }
  }

  private void spill() {
    if (file == null) {
      file = new SpillFile(setup.directory, "candidates", buffer);
    }
    SpillFile target = file;
    byte[] bytes = new byte[Math.min(closedPages, EXTENT_PAGES) * PagePool.PAGE_BYTES];
    for (Closed list : closed) {
      for (int from = 0; from < list.pages.size(); from += EXTENT_PAGES) {
        int to = Math.min(list.pages.size(), from + EXTENT_PAGES);
        LongBuffer extent = Block.longs(bytes);
        list.pages.subList(from, to).forEach(extent::put);
        list.extents.add(target.append(bytes, (to - from) * PagePool.PAGE_BYTES));
      }
      list.pages.forEach(pool::give);
      list.pages.clear();
    }
    target.flush();
    releaseMemory();
  }

  private void releaseMemory() {
    setup.memory.give((long) reservedPages * PagePool.PAGE_BYTES);
    reservedPages = 0;
    closedPages = 0;
  }

  /** The shards that have candidates. */
  public BitSet touched() {
    return touched;
  }

  /** How many candidates a shard has. */
  public long count(int shard) {
    if (open[shard] == NO_PAGE) {
      return 0;
    }
    long pages = closed.get(shard).pages.size() + 1L;
    for (SpillFile.Extent extent : closed.get(shard).extents) {
      pages += extent.length() / PagePool.PAGE_BYTES;
    }
    return (pages * pageLongs - freeLongs[shard]) / width;
  }

  /**
   * Passes a shard's candidates to the sink in arrival order. It may skip any of the first {@code
   * known}.
   */
  public void read(int shard, long known, Reader reader, PageSink sink) {
    if (open[shard] == NO_PAGE) {
      return;
    }
    long passed = 0;
    for (SpillFile.Extent extent : closed.get(shard).extents) {
      passed += (long) extent.length() / PagePool.PAGE_BYTES * (pageLongs / width);
      if (passed > known) {
        reader.read(extent, pageLongs / width, sink);
      }
    }
    for (long[] page : closed.get(shard).pages) {
      sink.accept(page, pageLongs / width);
    }
    sink.accept(open[shard], (pageLongs - freeLongs[shard]) / width);
  }

  /** Empties a shard's list. Different threads may do so for different shards. */
  public void discard(int shard, PagePool.Local into) {
    Closed list = closed.get(shard);
    for (long[] page : list.pages) {
      into.give(page);
    }
    list.pages.clear();
    list.extents.clear();
    into.give(open[shard]);
    open[shard] = NO_PAGE;
    freeLongs[shard] = 0;
  }

  /** Deletes the file and starts a new level, once every list has been discarded. */
  public void reset() {
    touched.clear();
    releaseMemory();
    if (file != null) {
      file.close();
      file = null;
    }
  }

  /** One thread's buffers for reading spilled candidates. */
  public static final class Reader {
    private final IoBuffer buffer;
    private final long[] page = new long[PagePool.PAGE_LONGS];
    private byte[] bytes = new byte[0];

    public Reader(IoBuffer buffer) {
      this.buffer = buffer;
    }

    private void read(SpillFile.Extent extent, int pageRecords, PageSink sink) {
      if (bytes.length < extent.length()) {
        bytes = new byte[extent.length()];
      }
      extent.read(bytes, buffer);
      LongBuffer source = Block.longs(bytes);
      for (int i = 0; i < extent.length() / PagePool.PAGE_BYTES; i++) {
        source.get(page);
        sink.accept(page, pageRecords);
      }
    }
  }
}
