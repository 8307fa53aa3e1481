package fathom.worker;

import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.Allowance;
import fathom.worker.resource.Folder;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import fathom.worker.visited.Visited;

/**
 * A job's pages and files, and who may use how much of them. Runs get the pages that the coming
 * levels are not expected to need; spools and candidate lists get those that runs have not taken.
 */
final class Storage implements AutoCloseable {
  /** Three levels of blocks are kept at once; the fourth stands for their growth. */
  private static final int SPOOLED_LEVELS = 4;

  /** A level's blocks may take this much for each visited state before they are compressed. */
  private static final int PLAIN_BYTES_PER_STATE = 4;

  private final Budget budget;
  private final Folder folder;
  private final PagePool pages = new PagePool();
  private final Allowance spools = new Allowance(0);
  private final Allowance candidates = new Allowance(0);
  private final Visited visited;
  private volatile long plainBytes;

  Storage(Budget budget, Folder folder, OwnedShards owned) {
    this.budget = budget;
    this.folder = folder;
    visited = new Visited(owned.numbers(), folder, budget.visited());
    afterSettling(0);
  }

  /** Keeps the runs from the memory that levels of this size need. */
  void leaveRoomFor(long levelRows, long levelBytes) {
    long recordBytes = levelRows * Records.RANKED * Long.BYTES;
    long wantedBytes = Math.max(levelBytes * SPOOLED_LEVELS / 3 * 4, recordBytes * 5);
    long reservedBytes = Math.min(wantedBytes, budget.pageBytes() / 5 * 3);
    visited.limitMemory(budget.pageBytes() - Math.max(reservedBytes, spools.usedBytes()));
  }

  /** Gives the next level what the runs have left. */
  void afterSettling(long visitedStates) {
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

  Visited visited() {
    return visited;
  }

  PagePool.Stash newStash() {
    return pages.newStash();
  }

  IoBuffer newBuffer() {
    return new IoBuffer(budget.ioBufferBytes());
  }

  Spool newSpool(IoBuffer buffer) {
    return new Spool(spools, folder, buffer);
  }

  Candidates.Setup candidateSetup(int shards, int recordWidth, int workers) {
    return new Candidates.Setup(
        shards, recordWidth, budget.threads() + workers, candidates, folder);
  }

  @Override
  public void close() {
    try (folder) {
      visited.close();
    }
  }
}
