package fathom.worker.visited;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.visited.run.MemoryRun;
import fathom.worker.visited.stored.RunCommitter;
import fathom.worker.visited.stored.RunStore;
import fathom.worker.visited.stored.VisitedLimits;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The visited states of a worker's shards. {@link Addition#keepNew} decides which candidates are
 * new. Different threads may work on different shards at once, each with its own {@link
 * MergeBuffers}. RocksDB is not loaded until the first run spills.
 */
public final class VisitedSet implements AutoCloseable {
  /** However small the budget, a shard does not write a file for a handful of states. */
  private static final long MIN_SHARD_BYTES = 2048;

  private final WorkDirectory directory;
  private final VisitedLimits limits;
  private final VisitedShard[] shards;
  private final AtomicLong memoryBytes = new AtomicLong();
  private long shardLimitBytes = MIN_SHARD_BYTES;
  private volatile @Nullable RunCommitter committer;

  /** Makes an empty set for the shards with these numbers, known from now on by their index. */
  public VisitedSet(int[] shardNumbers, WorkDirectory directory, VisitedLimits limits) {
    this.directory = directory;
    this.limits = limits;
    shards = new VisitedShard[shardNumbers.length];
    for (int i = 0; i < shards.length; i++) {
      shards[i] = new VisitedShard(shardNumbers[i]);
    }
  }

  public MergeBuffers newBuffers(PagePool.Local pool) {
    return new MergeBuffers(this::committer, pool);
  }

  /** Limits the size of the runs in memory. A shard applies the limit when it next grows. */
  public void limitMemory(long bytes) {
    shardLimitBytes = Math.max(MIN_SHARD_BYTES, bytes / Math.max(1, shards.length));
  }

  /** The size of the runs in memory. */
  public long memoryBytes() {
    return memoryBytes.get();
  }

  /** Whether some run is on disk, where even one candidate can cost a read. */
  public boolean hasSpilled() {
    return committer != null;
  }

  /** Starts to add one level's states to a shard. */
  public Addition add(int shard, MergeBuffers buffers) {
    return new Addition(shards[shard], buffers);
  }

  /** Removes the visited states from sorted candidates of a shard. */
  void subtract(int shard, FingerprintRecords candidates, MergeBuffers buffers) {
    shards[shard].subtractFrom(candidates, buffers);
  }

  /** Makes all finished additions readable. It must come before their shards are used again. */
  public void commit() {
    RunCommitter open = committer;
    if (open != null) {
      open.flush();
    }
  }

  /** Writes what a shard's saved parts lack, and returns the parts that it now consists of. */
  public List<SectionPart> save(int shard, List<SectionPart> saved, ChunkWriter out) {
    return SavedRuns.save(shards[shard], saved, out);
  }

  /** Fills an empty shard from its parts, within the limits. A {@link #commit} must follow. */
  public void restore(
      int shard, List<SectionPart> parts, CheckpointFiles files, MergeBuffers buffers) {
    long filterLimitBytes = limits.filterBytes() / shards.length;
    SavedRuns.restore(shards[shard], parts, shardLimitBytes, filterLimitBytes, files, buffers);
    memoryBytes.addAndGet(shards[shard].memoryBytes());
  }

  /** The high part of the parent of a visited state. */
  public OptionalLong parentOf(int shard, long high) {
    return shards[shard].parentOf(high);
  }

  private RunCommitter committer() {
    RunCommitter open = committer;
    return open != null ? open : openStore();
  }

  private synchronized RunCommitter openStore() {
    RunCommitter open = committer;
    if (open == null) {
      open = new RunCommitter(new RunStore(directory, limits));
      committer = open;
    }
    return open;
  }

  /** Deletes the stored runs. */
  @Override
  public synchronized void close() {
    RunCommitter open = committer;
    committer = null;
    if (open != null) {
      open.close();
    }
  }

  /** One level's new states of one shard, which become one run. */
  public final class Addition {
    private final VisitedShard shard;
    private final MergeBuffers buffers;
    private final MemoryRun.Builder run;

    private Addition(VisitedShard shard, MergeBuffers buffers) {
      this.shard = shard;
      this.buffers = buffers;
      run = new MemoryRun.Builder(buffers.pool());
    }

    /**
     * Removes the visited states from the list, and marks the rest as visited. The candidates must
     * be sorted and distinct, and lie above those of any earlier call.
     */
    public void keepNew(FingerprintRecords candidates) {
      shard.subtractFrom(candidates, buffers);
      run.append(candidates);
    }

    /** As {@link #keepNew}, for states that are known to be new. */
    void append(FingerprintRecords fresh) {
      run.append(fresh);
    }

    public void finish() {
      if (!run.isEmpty()) {
        long beforeBytes = shard.memoryBytes();
        shard.add(run.build(), shardLimitBytes, limits.filterBytes() / shards.length, buffers);
        memoryBytes.addAndGet(shard.memoryBytes() - beforeBytes);
      }
    }
  }
}
