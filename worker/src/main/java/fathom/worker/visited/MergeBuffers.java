package fathom.worker.visited;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.visited.run.BloomFilter;
import fathom.worker.visited.run.MemoryRun;
import fathom.worker.visited.run.MergeSource;
import fathom.worker.visited.run.RunMerger;
import fathom.worker.visited.run.RunSpan;
import fathom.worker.visited.stored.RunCommitter;
import fathom.worker.visited.stored.RunKeys;
import fathom.worker.visited.stored.RunProber;
import fathom.worker.visited.stored.RunStore;
import fathom.worker.visited.stored.RunWriter;
import fathom.worker.visited.stored.StoredRun;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One thread's scratch space for probing and merging runs. */
public final class MergeBuffers {
  private final Supplier<RunCommitter> committer;
  private final PagePool.Local pool;
  private final RunMerger merger = new RunMerger();
  private @Nullable RunProber prober;
  private int[] indexes = new int[0];

  /** {@code committer} opens RocksDB on first use, so it is called only when a run spills. */
  MergeBuffers(Supplier<RunCommitter> committer, PagePool.Local pool) {
    this.committer = committer;
    this.pool = pool;
  }

  /** Removes the candidates that the run holds. */
  void subtract(MemoryRun run, FingerprintRecords candidates) {
    int count = select(run.filter(), candidates);
    if (count > 0) {
      candidates.removeAll(indexes, run.confirm(candidates, indexes, count));
    }
  }

  void subtract(StoredRun run, FingerprintRecords candidates) {
    int count = select(run.filter(), candidates);
    if (count > 0) {
      if (prober == null) {
        prober = new RunProber();
      }
      candidates.removeAll(indexes, prober.confirm(run, candidates, indexes, count));
    }
  }

  private int select(BloomFilter filter, FingerprintRecords candidates) {
    if (indexes.length < candidates.size()) {
      indexes = new int[candidates.size() + candidates.size() / 4];
    }
    return filter.select(candidates, indexes);
  }

  MemoryRun mergeInMemory(List<? extends MergeSource> runs) {
    MemoryRun.Builder builder = new MemoryRun.Builder(pool);
    merger.merge(runs, RunMerger.bucketsOf(MergeSource.spanOf(runs)), pool, builder::append);
    return builder.build();
  }

  /** Writes the runs as one, which can be read after {@link RunCommitter#flush}. */
  StoredRun mergeToDisk(int shard, List<? extends MergeSource> runs, long filterBytes) {
    RunStore store = committer.get().store();
    RunSpan span = MergeSource.spanOf(runs);
    FingerprintBuckets buckets = RunMerger.bucketsOf(span);
    RunKeys keys = new RunKeys(shard, store.newRunId(), store.limits().segmentBuckets());
    StoredRun merged =
        new StoredRun(store, keys, span, buckets, new BloomFilter(span, filterBytes), 0);
    List<RunKeys> replaced = new ArrayList<>();
    for (MergeSource run : runs) {
      if (run instanceof StoredRun stored) {
        replaced.add(stored.keys());
      }
    }
    RunWriter writer = new RunWriter(merged);
    var digest = new AtomicLong();
    try {
      merger.merge(
          runs,
          buckets,
          pool,
          bucket -> {
            digest.addAndGet(bucket.digest());
            writer.append(bucket);
          });
      committer.get().submit(writer, replaced);
    } catch (RuntimeException | Error e) {
      writer.close();
      throw e;
    }
    return merged.withDigest(digest.get());
  }

  PagePool.Local pool() {
    return pool;
  }
}
