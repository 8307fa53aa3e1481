package fathom.worker.visited;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.resource.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The visited states of a worker's shards. Different threads may work on different shards at once,
 * each at its own {@link MergeBuffers}. RocksDB is not loaded before the first run leaves memory.
 */
public final class VisitedSet implements AutoCloseable {
  /** However small the budget, a shard does not write a file for a handful of states. */
  private static final long LEAST_SHARD_BYTES = 2048;

  private final WorkDirectory folder;
  private final Limits limits;
  private final VisitedShard[] shards;
  private final AtomicLong memoryBytes = new AtomicLong();
  private long shardLimitBytes = LEAST_SHARD_BYTES;
  private volatile @Nullable RunStore store;

  /**
   * What the visited set may use beside its runs in memory.
   *
   * @param filterBytes heap, for the filters of all stored runs
   * @param writerBytes heap, for each thread that writes a run
   * @param nativeBytes outside the heap, for all of RocksDB
   */
  public record Limits(int threads, long filterBytes, long writerBytes, long nativeBytes) {
    int segmentBuckets() {
      return (int) Math.max(4, Math.min(256, writerBytes / (RunMerger.BUCKET_STATES * 16)));
    }

    /** Half the native share is for reading ahead; a merge reads three columns of some runs. */
    long readaheadBytes() {
      return Math.max(32 << 10, Math.min(1 << 20, nativeBytes / 2 / threads / 24));
    }

    long cacheBytes() {
      return Math.max(1 << 20, nativeBytes / 3);
    }
  }

  /** Makes an empty set for the shards with these numbers, known from now on by their index. */
  public VisitedSet(int[] shardNumbers, WorkDirectory folder, Limits limits) {
    this.folder = folder;
    this.limits = limits;
    shards = new VisitedShard[shardNumbers.length];
    for (int i = 0; i < shards.length; i++) {
      shards[i] = new VisitedShard(shardNumbers[i]);
    }
  }

  public MergeBuffers newWorkbench(PagePool.Stash stash) {
    return new MergeBuffers(this, stash);
  }

  /** Sets how much the runs in memory may hold. A shard obeys when it next grows. */
  public void limitMemory(long bytes) {
    shardLimitBytes = Math.max(LEAST_SHARD_BYTES, bytes / Math.max(1, shards.length));
  }

  /** The size of the runs in memory. */
  public long memoryBytes() {
    return memoryBytes.get();
  }

  /** Whether some run is on disk, where even one candidate can cost a read. */
  public boolean hasSpilled() {
    return store != null;
  }

  /** Starts to add one level's states to a shard. */
  public Addition add(int shard, MergeBuffers bench) {
    return new Addition(shards[shard], bench);
  }

  /** Makes all finished additions readable. It must come before their shards are used again. */
  public void commit() {
    RunStore open = store;
    if (open != null) {
      open.committer().flush();
    }
  }

  /** Writes what a shard's saved parts lack, and returns the parts that it now consists of. */
  public List<SectionPart> save(
      int shard, List<SectionPart> saved, ChunkWriter out, MergeBuffers bench) {
    return SavedRuns.save(shards[shard], saved, out, bench);
  }

  /** Fills an empty shard from its parts, within the limits. A {@link #commit} must follow. */
  public void restore(
      int shard, List<SectionPart> parts, CheckpointFiles shelf, MergeBuffers bench) {
    long filterLimitBytes = limits.filterBytes() / shards.length;
    SavedRuns.restore(shards[shard], parts, shardLimitBytes, filterLimitBytes, shelf, bench);
    memoryBytes.addAndGet(shards[shard].memoryBytes());
  }

  /** The high part of the parent of a visited state. */
  public OptionalLong parentOf(int shard, long high, MergeBuffers bench) {
    return shards[shard].parentOf(high, bench);
  }

  Limits limits() {
    return limits;
  }

  RunStore store() {
    RunStore open = store;
    return open != null ? open : openStore();
  }

  private synchronized RunStore openStore() {
    RunStore open = store;
    if (open == null) {
      open = new RunStore(folder, limits);
      store = open;
    }
    return open;
  }

  /** Deletes the stored runs. */
  @Override
  public synchronized void close() {
    RunStore open = store;
    store = null;
    if (open != null) {
      open.close();
    }
  }

  /** One level's new states of one shard, which become one run. */
  public final class Addition {
    private final VisitedShard shard;
    private final MergeBuffers bench;
    private final MemoryRun.Builder run;

    private Addition(VisitedShard shard, MergeBuffers bench) {
      this.shard = shard;
      this.bench = bench;
      run = new MemoryRun.Builder(bench.stash());
    }

    /**
     * Leaves only the new states in the list, and takes them as visited. The candidates are sorted
     * and distinct, and lie above those of any earlier call.
     */
    public void keepNew(FingerprintRecords candidates) {
      shard.subtractFrom(candidates, bench);
      run.append(candidates);
    }

    public void finish() {
      if (!run.isEmpty()) {
        long beforeBytes = shard.memoryBytes();
        shard.add(run.build(), shardLimitBytes, limits.filterBytes() / shards.length, bench);
        memoryBytes.addAndGet(shard.memoryBytes() - beforeBytes);
      }
    }
  }
}
