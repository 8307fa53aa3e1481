package fathom.worker.visited;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.visited.run.MemoryRun;
import fathom.worker.visited.stored.RunCommitter;
import fathom.worker.visited.stored.RunStore;
import fathom.worker.visited.stored.VisitedLimits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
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

  private final AtomicLong memoryBytes = new AtomicLong();

  /** The shards of earlier epochs, by number. No state of theirs counts before {@link #keep}. */
  private final Map<Integer, VisitedShard> setAside = new ConcurrentHashMap<>();

  private VisitedShard[] shards = {};
  private long shardLimitBytes = MIN_SHARD_BYTES;
  private volatile @Nullable RunCommitter committer;

  /** Makes an empty set for the shards with these numbers, known from now on by their index. */
  public VisitedSet(int[] shardNumbers, WorkDirectory directory, VisitedLimits limits) {
    this.directory = directory;
    this.limits = limits;
    reassign(shardNumbers);
  }

  /** Sets its shards aside for a restore, and becomes an empty set for those with these numbers. */
  public void reassign(int[] shardNumbers) {
    for (VisitedShard shard : shards) {
      setAside.putIfAbsent(shard.number(), shard);
    }
    shards = Arrays.stream(shardNumbers).mapToObj(VisitedShard::new).toArray(VisitedShard[]::new);
    memoryBytes.set(0);
  }

  /** How many states it holds. */
  public long states() {
    return Arrays.stream(shards).mapToLong(VisitedShard::states).sum();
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

  /**
   * Fills an empty shard with what was set aside of its parts, and returns how many of the first
   * parts that is. It leaves room for the others, and needs a {@link #commit} before and after.
   */
  public int keep(int shard, List<SectionPart> parts, MergeBuffers buffers) {
    VisitedShard earlier = setAside.remove(shards[shard].number());
    if (earlier == null) {
      return 0;
    }
    shards[shard] = earlier;
    int kept = SavedRuns.match(earlier, parts);
    // A worker that has gained shards has less memory for each.
    long missingBytes = SavedRuns.memoryBytesOf(parts.subList(kept, parts.size()));
    earlier.shrink(Math.max(0, shardLimitBytes - missingBytes), shardFilterBytes(), buffers);
    memoryBytes.addAndGet(earlier.memoryBytes());
    return kept;
  }

  /** Deletes what was set aside and has not been kept. */
  public void dropSetAside() {
    if (!setAside.isEmpty()) {
      commit();
      setAside.values().forEach(shard -> shard.truncate(0));
      setAside.clear();
    }
  }

  /** What {@link #restore} will read, in groups whose extents it reads side by side. */
  public List<List<Extent>> readsOf(int shard, List<SectionPart> parts) {
    return SavedRuns.groups(parts, roomBytes(shard)).stream()
        .map(group -> group.stream().map(SectionPart::firstExtent).toList())
        .toList();
  }

  /**
   * Adds the parts that a shard lacks, within the limits, and returns them with their digests. A
   * {@link #commit} must follow.
   */
  public List<SectionPart> restore(
      int shard, List<SectionPart> parts, ReadAhead source, MergeBuffers buffers) {
    long beforeBytes = shards[shard].memoryBytes();
    List<SectionPart> restored =
        SavedRuns.restore(
            shards[shard], parts, roomBytes(shard), shardFilterBytes(), source, buffers);
    memoryBytes.addAndGet(shards[shard].memoryBytes() - beforeBytes);
    return restored;
  }

  private long roomBytes(int shard) {
    return shardLimitBytes - shards[shard].memoryBytes();
  }

  private long shardFilterBytes() {
    return limits.filterBytes() / shards.length;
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
        shard.add(run.build(), shardLimitBytes, shardFilterBytes(), buffers);
        memoryBytes.addAndGet(shard.memoryBytes() - beforeBytes);
      }
    }
  }
}
