package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.CheckpointWrite;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.SavedLevel;
import fathom.worker.frontier.SavedLevel.Slice;
import fathom.worker.resource.SearchThreads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Saves and restores a worker's part of a checkpoint. It tracks what the store already holds, so a
 * save writes only the rest. The coordinator commits the checkpoint.
 */
public final class WorkerCheckpointer {

  /** Levels are soon garbage, so they do not share a file with runs. */
  private static final String LEVEL_FILE = "level";

  private static final String EDGES_FILE = "edges";

  /**
   * Limits the threads that save: each has two files open, and a store may buffer megabytes for a
   * file.
   */
  private static final int MAX_WRITERS = 8;

  private final Function<CheckpointLocation, CheckpointFiles> stores;
  private final WorkerShare share;
  private final SearchThreads threadPool;
  private final IntFunction<IoBuffer> buffers;

  private @Nullable CheckpointFiles files;
  private StoredShare durable;
  private @Nullable Written written;

  /** Where this epoch has saved, or completed a restore; null until it has. */
  private @Nullable String location;

  /** Null once a restore has used it, or the search has begun without one. */
  private @Nullable KeptLevels kept;

  /** A save that counts only once its files are durable. */
  private record Written(StoredShare contents, CheckpointWrite write) {}

  /**
   * What a restore has made.
   *
   * @param keptStates how many of the visited states it did not have to read
   */
  public record Restored(Levels levels, long keptStates, long readBytes) {}

  /** Takes over the share and what was kept, until {@link #handOver}. */
  public WorkerCheckpointer(
      Function<CheckpointLocation, CheckpointFiles> stores,
      WorkerShare share,
      @Nullable KeptLevels kept,
      SearchThreads threadPool,
      IntFunction<IoBuffer> buffers) {
    this.stores = stores;
    this.share = share;
    this.kept = kept;
    this.threadPool = threadPool;
    this.buffers = buffers;
    durable = new StoredShare(share.owned().numbers().length);
  }

  private CheckpointFiles open(CheckpointLocation site) {
    if (files == null) {
      files = stores.apply(site);
    }
    files.checkShared();
    return files;
  }

  /** Saves the levels. Stolen work that is not expanded yet is saved as more of the frontier. */
  public Sections save(CheckpointLocation site, Levels levels, List<Frontier> stolen) {
    sync(Long.MAX_VALUE);
    var write = new CheckpointWrite(open(site));
    location = site.location();
    List<IntConsumer> tasks = new ArrayList<>();
    var next = new StoredShare(durable.runs.size());
    int depth = levels.depth();
    tasks.add(
        thread ->
            next.graph =
                share
                    .graph()
                    .save(
                        durable.graph, write.of(thread, EDGES_FILE), write.of(thread, LEVEL_FILE)));
    tasks.add(
        thread ->
            next.candidates =
                durable.candidates.save(
                    share.inbox(),
                    share.owned(),
                    write.of(thread, LEVEL_FILE),
                    buffers.apply(thread)));
    tasks.add(
        thread ->
            next.retained =
                share
                    .retained()
                    .save(
                        durable.retained,
                        depth + 1,
                        write.of(thread, LEVEL_FILE),
                        buffers.apply(thread)));
    boolean isBegun = levels.untaken().states() < levels.frontier().states();
    var previous =
        new LevelSave(durable.levels.get(depth - 1), levels.previous(), null, write, tasks);
    Frontier untaken = isBegun ? levels.untaken() : null;
    var frontier =
        new LevelSave(durable.levels.get(depth), levels.frontier(), untaken, write, tasks);
    List<LevelSave> pieces = new ArrayList<>(List.of(frontier));
    stolen.forEach(work -> pieces.add(new LevelSave(null, work, null, write, tasks)));

    for (int index = 0; index < next.runs.size(); index++) {
      int shard = index;
      List<SectionPart> saved = durable.runs.get(shard);
      tasks.add(
          thread ->
              next.runs.set(
                  shard,
                  share
                      .storage()
                      .visited()
                      .save(shard, saved, write.of(thread, StoredShare.VISITED))));
    }
    try {
      threadPool.share(tasks.size(), MAX_WRITERS, (thread, i) -> write.fill(tasks.get(i), thread));
      write.seal();
    } catch (RuntimeException | Error e) {
      write.abandon();
      throw e;
    }
    next.levels = Map.of(depth - 1, previous.slices(), depth, frontier.slices());
    written = new Written(next, write);
    Map<String, List<SectionPart>> sections = new TreeMap<>(next.graph.sections());
    sections.put(StoredShare.VISITED, next.runs.stream().flatMap(List::stream).toList());
    sections.put(StoredShare.PREVIOUS, List.of(previous.parts));
    sections.put(
        Sections.FRONTIER, pieces.stream().flatMap(piece -> Stream.of(piece.parts)).toList());
    sections.put(StoredShare.CANDIDATES, next.candidates.parts());
    sections.put(StoredShare.RETAINED, next.retained.parts());
    return new Sections(sections);
  }

  /** Waits a while for the last save to be durable, and says whether it is. */
  public boolean sync(long waitMillis) {
    Written last = written;
    if (last != null) {
      // If the files fail, the next save starts from the one before.
      written = null;
      if (last.write().awaitDurable(waitMillis)) {
        durable = last.contents();
      } else {
        written = last;
      }
    }
    return written == null;
  }

  /** Restores the worker's share of a checkpoint whose frontier is at the given depth. */
  public Restored restore(CheckpointLocation site, Sections sections, int depth) {
    if (kept != null && !kept.isOf(site)) {
      dropKept();
    }
    var downloads = new Downloads(open(site), share.storage().budget().readAheadBytes());
    var restore = new ShareRestore(share, sections, downloads, threadPool, buffers);
    long keptStates = restore.restoreVisited();
    Levels levels = restore.restoreLevels(depth, kept);
    durable = restore.stored();
    location = site.location();
    return new Restored(levels, keptStates, downloads.bytes());
  }

  /** Deletes what is left of the last epoch. */
  public void dropKept() {
    KeptLevels dropped = kept;
    kept = null;
    try (dropped) {
      share.storage().visited().dropSetAside();
    }
  }

  /**
   * Ends the epoch, and deletes all that the next one cannot use. No thread may be using the share.
   *
   * @return null if the worker has had nothing to do with a checkpoint, and so keeps nothing
   */
  public @Nullable KeptShare handOver(Levels levels) {
    Map<Extent, SavedLevel.Kept> slices = new HashMap<>();
    addSlices(levels.previous(), levels.depth() - 1, slices);
    addSlices(levels.frontier(), levels.depth(), slices);
    var own =
        new KeptLevels(
            Objects.requireNonNullElse(location, ""),
            share,
            List.of(levels.previous(), levels.frontier()),
            slices);
    try (CheckpointFiles unused = files) {
      if (written != null) {
        written.write().giveUp();
      }
    }
    if (location != null) {
      dropKept();
      share.graph().stopChecking();
      return new KeptShare(share.storage(), own);
    }
    // A restore that did not end has left its levels incomplete, but each of its runs is whole.
    if (kept == null && files == null) {
      new KeptShare(share.storage(), own).close();
      return null;
    }
    own.close();
    return new KeptShare(share.storage(), kept);
  }

  private void addSlices(Frontier level, int depth, Map<Extent, SavedLevel.Kept> slices) {
    for (Slice slice : durable.levels.getOrDefault(depth, List.of())) {
      slices.put(Objects.requireNonNull(slice.saved()), new SavedLevel.Kept(level, slice));
    }
  }

  /** The saving of one frontier, as a task for each slice. */
  private final class LevelSave {
    final List<Slice> before;
    final SectionPart[] parts;

    LevelSave(
        @Nullable List<Slice> known,
        Frontier frontier,
        @Nullable Frontier untaken,
        CheckpointWrite write,
        List<IntConsumer> tasks) {
      before = known != null ? known : SavedLevel.cut(frontier);
      parts = new SectionPart[before.size()];
      for (int index = 0; index < parts.length; index++) {
        int i = index;
        tasks.add(
            thread ->
                parts[i] =
                    SavedLevel.save(
                        frontier,
                        untaken,
                        before.get(i),
                        write.of(thread, LEVEL_FILE),
                        buffers.apply(thread)));
      }
    }

    List<Slice> slices() {
      List<Slice> after = new ArrayList<>();
      for (int i = 0; i < parts.length; i++) {
        after.add(new Slice(before.get(i).from(), before.get(i).to(), parts[i].extents().get(0)));
      }
      return after;
    }
  }
}
