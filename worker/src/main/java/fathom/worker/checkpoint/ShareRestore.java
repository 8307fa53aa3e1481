package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.SavedLevel;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.SearchThreads;
import fathom.worker.visited.MergeBuffers;
import fathom.worker.visited.VisitedSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One restore of a worker's share of a checkpoint. Each part comes from what the worker has kept,
 * if it is there, and otherwise from the store.
 */
final class ShareRestore {
  /** Fewer bytes are not worth one more thread, which has to make requests of its own. */
  private static final long BYTES_PER_THREAD = 8 << 20;

  private final WorkerShare share;
  private final LevelStorage storage;
  private final Sections sections;
  private final Downloads downloads;
  private final SearchThreads threadPool;
  private final IntFunction<IoBuffer> buffers;
  private final StoredShare stored;
  private final Map<Integer, MergeBuffers> mergeBuffers = new ConcurrentHashMap<>();

  /** No frontier owns these until the restore is complete. */
  private final List<Spool> spools = Collections.synchronizedList(new ArrayList<>());

  ShareRestore(
      WorkerShare share,
      Sections sections,
      Downloads downloads,
      SearchThreads threadPool,
      IntFunction<IoBuffer> buffers) {
    this.share = share;
    this.sections = sections;
    this.downloads = downloads;
    this.threadPool = threadPool;
    this.buffers = buffers;
    storage = share.storage();
    stored = new StoredShare(share.owned().numbers().length);
  }

  /** What the store holds, once the restore is complete. */
  StoredShare stored() {
    return stored;
  }

  /** Restores the visited set, and returns how many of its states had been kept. */
  long restoreVisited() {
    Map<Integer, List<SectionPart>> byShard =
        sections.of(StoredShare.VISITED).stream()
            .collect(Collectors.groupingBy(SectionPart::firstShard));
    List<List<SectionPart>> all =
        Arrays.stream(share.owned().numbers())
            .mapToObj(shard -> byShard.getOrDefault(shard, List.of()))
            .toList();
    List<SectionPart> frontier = sections.of(Sections.FRONTIER);
    storage.leaveRoomFor(
        frontier.stream().mapToLong(SectionPart::states).sum(),
        frontier.stream().mapToLong(part -> part.firstExtent().bytes()).sum());
    VisitedSet visited = storage.visited();
    // The last epoch may have ended between writing runs and committing them.
    visited.commit();
    int[] kept = new int[all.size()];
    threadPool.share(
        all.size(),
        (thread, shard) -> kept[shard] = visited.keep(shard, all.get(shard), mergeBuffers(thread)));
    visited.dropSetAside();
    long keptStates = visited.states();
    IntFunction<List<SectionPart>> missing =
        shard -> all.get(shard).subList(kept[shard], all.get(shard).size());
    inParallel(
        IntStream.range(0, all.size()).boxed().toList(),
        shard -> visited.readsOf(shard, missing.apply(shard)),
        (shard, source, thread) -> {
          List<SectionPart> parts = new ArrayList<>(all.get(shard).subList(0, kept[shard]));
          parts.addAll(visited.restore(shard, missing.apply(shard), source, mergeBuffers(thread)));
          stored.runs.set(shard, parts);
        });
    visited.commit();
    storage.afterDeduplication(visited.states());
    return keptStates;
  }

  private MergeBuffers mergeBuffers(int thread) {
    return mergeBuffers.computeIfAbsent(
        thread, key -> storage.visited().newBuffers(storage.newLocalPool()));
  }

  /**
   * Also takes the candidates of the next level into the inbox, and any edges into their log. What
   * was kept is freed as soon as it is copied.
   */
  Levels restoreLevels(int depth, @Nullable KeptLevels kept) {
    try {
      Levels levels = restoreStates(depth, kept);
      if (kept != null) {
        kept.dropStates();
      }
      restoreCandidates(kept == null ? null : kept.ended());
      if (kept != null) {
        kept.dropCandidates();
      }
      stored.graph =
          share
              .graph()
              .restore(
                  sections, downloads, kept == null ? Map.of() : kept.ended().graph().savedEdges());
      return levels;
    } catch (RuntimeException | Error e) {
      spools.forEach(spool -> spool.drop(storage.newLocalPool()));
      throw e;
    }
  }

  private Levels restoreStates(int depth, @Nullable KeptLevels kept) {
    Map<Extent, SavedLevel.Kept> slices = kept == null ? Map.of() : kept.slices();
    Map<Extent, List<Block>> retained =
        kept == null ? Map.of() : kept.ended().retained().savedBlocks();
    var levels = new SavedLevel.Restored[2];
    threadPool.share(
        levels.length + 1,
        (thread, i) -> {
          if (i < levels.length) {
            Spool spool = storage.newSpool(buffers.apply(thread));
            spools.add(spool);
            levels[i] =
                SavedLevel.restore(
                    sections.of(i == 0 ? StoredShare.PREVIOUS : Sections.FRONTIER),
                    downloads,
                    slices,
                    spool,
                    storage.newLocalPool(),
                    storage.newBuffer());
          } else {
            stored.retained =
                share
                    .retained()
                    .restore(
                        sections.of(StoredShare.RETAINED),
                        depth + 1,
                        downloads,
                        retained,
                        buffers.apply(thread));
          }
        });
    stored.levels = Map.of(depth - 1, levels[0].slices(), depth, levels[1].slices());
    return new Levels(depth, levels[0].frontier(), levels[1].frontier(), levels[1].untaken());
  }

  private void restoreCandidates(@Nullable WorkerShare ended) {
    List<SectionPart> parts = sections.of(StoredShare.CANDIDATES);
    var restore = new CandidateRestore(share, ended);
    inParallel(
        parts,
        part -> restore.readsOf(part).stream().map(List::of).toList(),
        (part, source, thread) -> restore.restore(part, source, buffers.apply(thread)));
    threadPool.share(
        share.owned().numbers().length,
        (thread, shard) -> restore.copyKept(shard, buffers.apply(thread)));
    stored.candidates = SavedCandidates.of(share.inbox(), share.owned(), parts);
  }

  /** Restores one item from the extents that were planned for it. */
  private interface Step<T> {
    void run(T item, ReadAhead source, int thread);
  }

  /**
   * Gives each thread a stretch of the items, with about as many bytes to read as the others.
   * Neighbouring items are neighbours in the files too, and so share requests.
   */
  private <T> void inParallel(List<T> items, Function<T, List<List<Extent>>> plan, Step<T> step) {
    List<List<List<Extent>>> reads = items.stream().map(plan).toList();
    // Each counts for a byte at least, so that those with nothing to read are shared too.
    double[] sizes =
        reads.stream()
            .mapToDouble(
                groups ->
                    1 + groups.stream().flatMap(List::stream).mapToDouble(Extent::bytes).sum())
            .toArray();
    double total = Arrays.stream(sizes).sum();
    int lanes = (int) Math.min(storage.budget().threads(), total / BYTES_PER_THREAD + 1);
    Map<Integer, List<Integer>> byLane = new TreeMap<>();
    double before = 0;
    for (int item = 0; item < sizes.length; before += sizes[item++]) {
      byLane.computeIfAbsent((int) (before / total * lanes), lane -> new ArrayList<>()).add(item);
    }
    List<List<Integer>> stretches = List.copyOf(byLane.values());
    threadPool.share(
        stretches.size(),
        (thread, i) -> {
          List<Integer> stretch = stretches.get(i);
          try (var source =
              new ReadAhead(
                  downloads, stretch.stream().flatMap(item -> reads.get(item).stream()).toList())) {
            for (int item : stretch) {
              // A stretch can take minutes, and the epoch may end meanwhile.
              threadPool.beforeClaim(thread);
              step.run(items.get(item), source, thread);
            }
          }
        });
  }
}
