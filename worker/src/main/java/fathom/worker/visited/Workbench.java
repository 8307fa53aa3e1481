package fathom.worker.visited;

import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import fathom.worker.resource.Scale;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's tools for working on shards, and the files that it has not committed yet. */
public final class Workbench {
  private static final int FILES_PER_COMMIT = 32;

  /** Replaced runs may wait for a commit while they are under this part of all stored runs. */
  private static final int REPLACED_SHARE = 32;

  private final Visited visited;
  private final PagePool.Stash stash;
  private final Merger merger = new Merger();
  private final List<Path> written = new ArrayList<>();
  private final List<StoredRun> replaced = new ArrayList<>();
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

  MemoryRun mergeInMemory(List<MemoryRun> runs) {
    MemoryRun.Builder builder = new MemoryRun.Builder(stash);
    merger.merge(runs, Merger.bucketsOf(Span.of(runs)), this, builder::append);
    return builder.build();
  }

  StoredRun mergeToDisk(int shard, List<Run> runs, long filterBytes) {
    RunStore store = store();
    Span span = Span.of(runs);
    Scale scale = Merger.bucketsOf(span);
    RunKeys keys = new RunKeys(shard, store.newRunId(), visited.limits().segmentBuckets());
    try (RunWriter writer =
        new RunWriter(store, keys, span, scale, new Filter(span, filterBytes))) {
      merger.merge(runs, scale, this, writer::append);
      StoredRun run = writer.finish();
      written.add(writer.file());
      return run;
    }
  }

  void replace(StoredRun run) {
    replaced.add(run);
  }

  /** Commits once enough has gathered: a commit syncs the disk, however little it holds. */
  void commitIfDue() {
    long replacedBytes = replaced.stream().mapToLong(StoredRun::fileBytes).sum();
    if (written.size() >= FILES_PER_COMMIT
        || replacedBytes * REPLACED_SHARE * visited.limits().threads() > store().bytes()) {
      commit();
    }
  }

  /** Makes this thread's new runs readable. It must come before their shards are used again. */
  public void commit() {
    if (!written.isEmpty()) {
      store().commit(written, replaced);
      written.clear();
      replaced.clear();
    }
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
