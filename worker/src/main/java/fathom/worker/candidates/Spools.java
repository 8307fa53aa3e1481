package fathom.worker.candidates;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.SavedLevel;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkerFault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gathers blocks and numbers their rows. Each thread that adds has a spool of its own. */
public final class Spools {
  private static final long MAX_ROWS = 1L << 32;

  private final LevelStorage storage;
  private final Map<Thread, PerThread> byThread = new ConcurrentHashMap<>();
  private final List<PerThread> all = new CopyOnWriteArrayList<>();
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong blockBytes = new AtomicLong();

  /** The rows of each extent that the blocks have been written to or read from. */
  private final Map<Extent, Rows> saved = new ConcurrentHashMap<>();

  private record Rows(long first, long end) {}

  public Spools(LevelStorage storage) {
    this.storage = storage;
  }

  /** Reserves so many rows, and returns the first. */
  private long reserve(long count) {
    long firstRow = rows.getAndAdd(count);
    if (firstRow + count > MAX_ROWS) {
      throw new WorkerFault(
          "one worker has over " + MAX_ROWS + " candidates in a level; add workers");
    }
    return firstRow;
  }

  /** Adds a block in the next rows, and returns the first of them. */
  public long add(byte[] block, int count, float place) {
    long firstRow = reserve(count);
    add(block, firstRow, count, place);
    return firstRow;
  }

  private void add(byte[] block, long firstRow, int count, float place) {
    PerThread own = byThread.computeIfAbsent(Thread.currentThread(), thread -> newPerThread());
    boolean compresses = storage.shouldCompress(blockBytes.addAndGet(block.length));
    own.spool.append(block, firstRow, count, place, compresses, own.pool);
  }

  /** Writes the blocks from a row on, in the order of their rows. */
  public Extent save(long firstRow, ChunkWriter out, IoBuffer buffer) {
    Extent extent = SavedLevel.writeFrom(firstRow, blocks(), out, buffer);
    saved.put(extent, new Rows(firstRow, rows()));
    return extent;
  }

  /**
   * Adds the blocks of a part that {@link #save} wrote, and returns their first row.
   *
   * @param kept the same blocks from the last epoch; null to read them from the source
   */
  public long restore(
      SectionPart part, ReadAhead source, @Nullable List<Block> kept, IoBuffer buffer) {
    long firstRow = reserve(part.states());
    long row = firstRow;
    if (kept == null) {
      var in = new ChunkReader(source, part.firstExtent());
      while (in.hasNext()) {
        int blockRows = SavedLevel.readRows(in);
        add(in.nextBytes(), row, blockRows, 0);
        row += blockRows;
      }
      in.require(row - firstRow == part.states(), "a wrong number of states");
    } else {
      for (Block block : Block.checked(kept, part)) {
        add(block.content().read(buffer), row, block.rows(), 0);
        row += block.rows();
      }
    }
    saved.put(part.firstExtent(), new Rows(firstRow, row));
    return firstRow;
  }

  /** The blocks that the store has too, by their extent and in its order. */
  public Map<Extent, List<Block>> savedBlocks() {
    NavigableMap<Long, Block> byRow = new TreeMap<>();
    if (!saved.isEmpty()) {
      blocks().stream()
          .filter(block -> block.rows() > 0)
          .forEach(block -> byRow.put(block.firstRow(), block));
    }
    Map<Extent, List<Block>> byExtent = new HashMap<>();
    saved.forEach(
        (extent, range) ->
            byExtent.put(extent, List.copyOf(byRow.subMap(range.first(), range.end()).values())));
    return byExtent;
  }

  private PerThread newPerThread() {
    var own = new PerThread();
    all.add(own);
    return own;
  }

  public long rows() {
    return rows.get();
  }

  /** The blocks so far. Nothing may be added while they are read. */
  public List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (PerThread own : all) {
      blocks.addAll(own.spool.seal());
    }
    return blocks;
  }

  /** Hands over the blocks, and starts afresh. Nothing may be added meanwhile. */
  public Frontier seal() {
    List<Spool> spools = new ArrayList<>();
    for (PerThread own : all) {
      if (!own.spool.isEmpty()) {
        spools.add(own.spool);
      }
    }
    var frontier = new Frontier(spools, rows.get());
    for (PerThread own : all) {
      own.spool = storage.newSpool(own.buffer);
    }
    saved.clear();
    rows.set(0);
    blockBytes.set(0);
    return frontier;
  }

  /** Deletes the files. */
  public void drop() {
    saved.clear();
    for (PerThread own : all) {
      own.spool.drop(own.pool);
    }
  }

  private final class PerThread {
    final PagePool.Local pool = storage.newLocalPool();
    final IoBuffer buffer = storage.newBuffer();
    Spool spool = storage.newSpool(buffer);
  }
}
