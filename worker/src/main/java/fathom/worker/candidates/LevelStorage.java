package fathom.worker.candidates;

import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.visited.VisitedSet;
import fathom.worker.visited.stored.VisitedLimits;

/**
 * Divides a job's pages of memory. The visited set's runs get those that the coming levels are not
 * expected to need. Spools and candidate lists get those that the runs have not taken.
 */
public final class LevelStorage implements AutoCloseable {
  /** Three levels of blocks are held at once; the fourth allows for their growth. */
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

  /** Begins another epoch, in which the worker owns these shards. */
  public LevelStorage reassign(OwnedShards owned) {
    visited.reassign(owned.numbers());
    return this;
  }

  public MemoryBudget budget() {
    return budget;
  }

  /** Limits the runs, so that they leave the memory that levels of this size need. */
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
   * Whether a level of this size should compress what it spills. A fast disk writes a block faster
   * than LZ4 compresses it, so this pays only if spools would take about as much space as the
   * visited set.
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
