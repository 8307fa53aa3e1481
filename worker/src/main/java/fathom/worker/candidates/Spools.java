package fathom.worker.candidates;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.SavedLevel;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkerFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Gathers blocks and numbers their rows. Each thread that adds has a spool of its own. */
public final class Spools {
  private static final long MAX_ROWS = 1L << 32;

  private final LevelStorage storage;
  private final Map<Thread, PerThread> byThread = new ConcurrentHashMap<>();
  private final List<PerThread> all = new CopyOnWriteArrayList<>();
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong blockBytes = new AtomicLong();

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

  /**
   * Adds the blocks of a part that {@link SavedLevel#writeFrom} wrote, and returns their first row.
   */
  public long restore(SectionPart part, CheckpointFiles files) {
    long firstRow = reserve(part.states());
    try (ChunkReader in = new ChunkReader(files, part.extents().get(0))) {
      long row = firstRow;
      while (in.hasNext()) {
        int blockRows = SavedLevel.readRows(in);
        add(in.nextBytes(), row, blockRows, 0);
        row += blockRows;
      }
      in.require(row - firstRow == part.states(), "a wrong number of states");
    }
    return firstRow;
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
    rows.set(0);
    blockBytes.set(0);
    return frontier;
  }

  /** Deletes the files. */
  public void drop() {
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
