package fathom.worker.candidates;

import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.visited.VisitedLimits;
import fathom.worker.visited.VisitedSet;

/**
 * A job's pages and files, and who may use how much of them. Runs get the pages that the coming
 * levels are not expected to need; spools and candidate lists get those that runs have not taken.
 */
public final class LevelStorage implements AutoCloseable {
  /** Three levels of blocks are kept at once; the fourth stands for their growth. */
  private static final int SPOOLED_LEVELS = 4;

  /** A level's blocks may take this much for each visited state before they are compressed. */
  private static final int PLAIN_BYTES_PER_STATE = 4;

  private final MemoryBudget budget;
  private final WorkDirectory directory;
  private final PagePool pages = new PagePool();
  private final MemoryQuota spools = new MemoryQuota(0);
  private final MemoryQuota candidates = new MemoryQuota(0);
  private final VisitedSet visited;
  private volatile long plainBytes;

  public LevelStorage(MemoryBudget budget, WorkDirectory directory, OwnedShards owned) {
    this.budget = budget;
    this.directory = directory;
    var limits =
        new VisitedLimits(
            budget.threads(), budget.filterBytes(), budget.writerBytes(), budget.rocksDbBytes());
    visited = new VisitedSet(owned.numbers(), directory, limits);
    afterDeduplication(0);
  }

  /** Keeps the runs from the memory that levels of this size need. */
  public void leaveRoomFor(long levelRows, long levelBytes) {
    long recordBytes = levelRows * FingerprintRecords.RANKED * Long.BYTES;
    long wantedBytes = Math.max(levelBytes * SPOOLED_LEVELS / 3 * 4, recordBytes * 5);
    long reservedBytes = Math.min(wantedBytes, budget.pageBytes() / 5 * 3);
    visited.limitMemory(budget.pageBytes() - Math.max(reservedBytes, spools.usedBytes()));
  }

  /** Gives the next level what the runs have left. */
  public void afterDeduplication(long visitedStates) {
    long leftBytes = Math.max(0, budget.pageBytes() - visited.memoryBytes());
    spools.setLimitBytes(leftBytes / 4 * 3);
    candidates.setLimitBytes(leftBytes / 4);
    plainBytes = Math.max(budget.usableBytes(), visitedStates * PLAIN_BYTES_PER_STATE);
  }

  /**
   * Whether a level of this size should compress what it spills. A fast disk takes a block sooner
   * than LZ4 does, so it pays only where spools would rival the visited set for space.
   */
  boolean shouldCompress(long levelBytes) {
    return levelBytes > plainBytes;
  }

  public VisitedSet visited() {
    return visited;
  }

  public PagePool.Local newLocalPool() {
    return pages.newLocalPool();
  }

  public IoBuffer newBuffer() {
    return new IoBuffer(budget.ioBufferBytes());
  }

  public Spool newSpool(IoBuffer buffer) {
    return new Spool(spools, directory, buffer);
  }

  Candidates.Setup candidateSetup(int shards, int recordWidth, int workers) {
    return new Candidates.Setup(
        shards, recordWidth, budget.threads() + workers, candidates, directory);
  }

  @Override
  public void close() {
    try (directory) {
      visited.close();
    }
  }
}
