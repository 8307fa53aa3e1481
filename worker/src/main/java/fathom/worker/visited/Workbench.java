package fathom.worker.visited;

import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import fathom.worker.resource.Scale;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's tools for working on shards. */
public final class Workbench {
  private final Visited visited;
  private final PagePool.Stash stash;
  private final Merger merger = new Merger();
  private @Nullable Prober prober;
  private int[] indexes = new int[0];

  Workbench(Visited visited, PagePool.Stash stash) {
    this.visited = visited;
    this.stash = stash;
  }

  /** Removes the candidates that the run holds. */
  void subtract(Run run, Records candidates) {
    if (indexes.length < candidates.size()) {
      indexes = new int[candidates.size() + candidates.size() / 4];
    }
    int count = run.filter().select(candidates, indexes);
    if (count > 0) {
      candidates.removeAll(indexes, run.confirm(candidates, indexes, count, this));
    }
  }

  MemoryRun mergeInMemory(List<? extends Source> runs) {
    MemoryRun.Builder builder = new MemoryRun.Builder(stash);
    merger.merge(runs, Merger.bucketsOf(Span.of(runs)), this, builder::append);
    return builder.build();
  }

  /** Writes the runs as one, which can be read after {@link Visited#commit}. */
  StoredRun mergeToDisk(int shard, List<? extends Source> runs, long filterBytes) {
    RunStore store = store();
    Span span = Span.of(runs);
    Scale scale = Merger.bucketsOf(span);
    RunKeys keys = new RunKeys(shard, store.newRunId(), visited.limits().segmentBuckets());
    StoredRun merged = new StoredRun(keys, span, scale, new Filter(span, filterBytes));
    List<RunKeys> replaced = new ArrayList<>();
    for (Source run : runs) {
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

  Prober prober() {
    if (prober == null) {
      prober = new Prober(this);
    }
    return prober;
  }
}
