package fathom.worker.visited;

import fathom.worker.resource.FingerprintBuckets;
import fathom.worker.resource.FingerprintRecords;
import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's tools for working on shards. */
public final class MergeBuffers {
  private final VisitedSet visited;
  private final PagePool.Stash stash;
  private final RunMerger merger = new RunMerger();
  private @Nullable RunProber prober;
  private int[] indexes = new int[0];

  MergeBuffers(VisitedSet visited, PagePool.Stash stash) {
    this.visited = visited;
    this.stash = stash;
  }

  /** Removes the candidates that the run holds. */
  void subtract(SortedRun run, FingerprintRecords candidates) {
    if (indexes.length < candidates.size()) {
      indexes = new int[candidates.size() + candidates.size() / 4];
    }
    int count = run.filter().select(candidates, indexes);
    if (count > 0) {
      candidates.removeAll(indexes, run.confirm(candidates, indexes, count, this));
    }
  }

  MemoryRun mergeInMemory(List<? extends MergeSource> runs) {
    MemoryRun.Builder builder = new MemoryRun.Builder(stash);
    merger.merge(runs, RunMerger.bucketsOf(RunSpan.of(runs)), this, builder::append);
    return builder.build();
  }

  /** Writes the runs as one, which can be read after {@link VisitedSet#commit}. */
  StoredRun mergeToDisk(int shard, List<? extends MergeSource> runs, long filterBytes) {
    RunStore store = store();
    RunSpan span = RunSpan.of(runs);
    FingerprintBuckets scale = RunMerger.bucketsOf(span);
    RunKeys keys = new RunKeys(shard, store.newRunId(), visited.limits().segmentBuckets());
    StoredRun merged = new StoredRun(keys, span, scale, new BloomFilter(span, filterBytes));
    List<RunKeys> replaced = new ArrayList<>();
    for (MergeSource run : runs) {
      if (run instanceof StoredRun stored) {
        replaced.add(stored.keys());
      }
    }
    RunWriter writer = new RunWriter(store, merged);
    try {
      merger.merge(runs, scale, this, writer::append);
      store.committer().submit(writer, replaced);
    } catch (RuntimeException | Error e) {
      writer.close();
      throw e;
    }
    return merged;
  }

  PagePool.Stash stash() {
    return stash;
  }

  RunStore store() {
    return visited.store();
  }

  long readaheadBytes() {
    return visited.limits().readaheadBytes();
  }

  RunProber prober() {
    if (prober == null) {
      prober = new RunProber(this);
    }
    return prober;
  }
}
