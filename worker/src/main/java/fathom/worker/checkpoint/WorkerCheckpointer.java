package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.CheckpointWrite;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.SavedLevel;
import fathom.worker.frontier.SavedLevel.Slice;
import fathom.worker.frontier.Spool;
import fathom.worker.liveness.edges.GraphRecorder;
import fathom.worker.resource.SearchThreads;
import fathom.worker.visited.MergeBuffers;
import fathom.worker.visited.VisitedSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Saves and restores a worker's part of a checkpoint. It tracks what the store already holds, so a
 * save writes only the rest. The coordinator commits the checkpoint.
 */
public final class WorkerCheckpointer implements AutoCloseable {
  private static final String VISITED = "visited";
  private static final String FRONTIER = "frontier";

  /** The level before the frontier, which is expanded again if the frontier breaks an invariant. */
  private static final String PREVIOUS = "previous";

  private static final String CANDIDATES = "candidates";

  /** The states that the candidates refer to, if retained. The name is part of the format. */
  private static final String RETAINED = "kept";

  /** Levels are soon garbage, so they do not share a file with runs. */
  private static final String LEVEL_FILE = "level";

  private static final String EDGES_FILE = "edges";

  /**
   * Limits the threads that save: each has two files open, and a store may buffer megabytes for a
   * file.
   */
  private static final int MAX_WRITERS = 8;

  private final CheckpointFiles files;
  private final LevelStorage storage;
  private final OwnedShards owned;
  private final CandidateInbox inbox;
  private final RetainedStates retained;
  private final GraphRecorder graph;
  private final SearchThreads threadPool;
  private final IntFunction<IoBuffer> buffers;

  /**
   * The spools of a restore in progress. If it fails, no frontier owns them, so close drops them.
   */
  private final List<Spool> spools = Collections.synchronizedList(new ArrayList<>());

  private Contents durable = new Contents();
  private @Nullable Written written;

  /** The frontier of a depth, the view of what is left of it, and the frontier before it. */
  public record Levels(int depth, Frontier previous, Frontier frontier, Frontier untaken) {}

  /** What the store holds. Parallel tasks fill in different fields of it. */
  private static final class Contents {
    /** The parts of each owned shard. */
    List<List<SectionPart>> runs = List.of();

    /** The slices of frontiers, by depth. */
    Map<Integer, List<Slice>> levels = Map.of();

    SavedCandidates candidates = SavedCandidates.NONE;
    RetainedStates.Saved retained = RetainedStates.Saved.NONE;
    GraphRecorder.Saved graph = GraphRecorder.Saved.NONE;
  }

  /** A save that counts only once its files are durable. */
  private record Written(Contents contents, CheckpointWrite write) {}

  public WorkerCheckpointer(
      CheckpointFiles files,
      LevelStorage storage,
      OwnedShards owned,
      CandidateInbox inbox,
      RetainedStates retained,
      GraphRecorder graph,
      SearchThreads threadPool,
      IntFunction<IoBuffer> buffers) {
    this.files = files;
    this.storage = storage;
    this.owned = owned;
    this.inbox = inbox;
    this.retained = retained;
    this.graph = graph;
    this.threadPool = threadPool;
    this.buffers = buffers;
    durable.runs = Collections.nCopies(owned.numbers().length, List.of());
  }

  /** Saves the levels. Stolen work that is not expanded yet is saved as more of the frontier. */
  public Sections save(Levels levels, List<Frontier> stolen) {
    sync(Long.MAX_VALUE);
    files.checkShared();
    var write = new CheckpointWrite(files);
    List<IntConsumer> tasks = new ArrayList<>();
    var next = new Contents();
    int depth = levels.depth();
    tasks.add(
        thread ->
            next.graph =
                graph.save(
                    durable.graph, write.of(thread, EDGES_FILE), write.of(thread, LEVEL_FILE)));
    tasks.add(
        thread ->
            next.candidates =
                durable.candidates.save(
                    inbox, owned, write.of(thread, LEVEL_FILE), buffers.apply(thread)));
    tasks.add(
        thread ->
            next.retained =
                retained.save(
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
    next.runs = new ArrayList<>(durable.runs);
    for (int index = 0; index < next.runs.size(); index++) {
      int shard = index;
      List<SectionPart> saved = durable.runs.get(shard);
      tasks.add(
          thread ->
              next.runs.set(
                  shard, storage.visited().save(shard, saved, write.of(thread, VISITED))));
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
    sections.put(VISITED, next.runs.stream().flatMap(List::stream).toList());
    sections.put(PREVIOUS, List.of(previous.parts));
    sections.put(FRONTIER, pieces.stream().flatMap(piece -> Stream.of(piece.parts)).toList());
    sections.put(CANDIDATES, next.candidates.parts());
    sections.put(RETAINED, next.retained.parts());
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

  /** Returns how many states were visited. */
  public long restoreVisited(Sections share) {
    files.checkShared();
    Map<Integer, List<SectionPart>> byShard = new HashMap<>();
    long states = 0;
    for (SectionPart part : share.of(VISITED)) {
      byShard.computeIfAbsent(part.firstShard(), shard -> new ArrayList<>()).add(part);
      states += part.states();
    }
    List<List<SectionPart>> runs = new ArrayList<>();
    for (int number : owned.numbers()) {
      runs.add(byShard.getOrDefault(number, List.of()));
    }
    storage.leaveRoomFor(
        share.of(FRONTIER).stream().mapToLong(SectionPart::states).sum(),
        share.of(FRONTIER).stream().mapToLong(part -> part.extents().get(0).bytes()).sum());
    VisitedSet visited = storage.visited();
    Map<Integer, MergeBuffers> byThread = new ConcurrentHashMap<>();
    threadPool.share(
        runs.size(),
        (thread, shard) -> {
          MergeBuffers own =
              byThread.computeIfAbsent(thread, t -> visited.newBuffers(storage.newLocalPool()));
          visited.restore(shard, runs.get(shard), files, own);
        });
    visited.commit();
    storage.afterDeduplication(states);
    durable.runs = runs;
    return states;
  }

  /** Also takes the candidates of the next level into the inbox, and any edges into their log. */
  public Levels restoreLevels(Sections share, int depth) {
    var levels = new SavedLevel.Restored[2];
    List<SectionPart> candidates = share.of(CANDIDATES);

    threadPool.share(
        levels.length + 1 + candidates.size(),
        (thread, i) -> {
          if (i < levels.length) {
            levels[i] = restoreLevel(share.of(i == 0 ? PREVIOUS : FRONTIER), thread);
          } else if (i == levels.length) {
            durable.retained = retained.restore(share.of(RETAINED), depth + 1, files);
          } else {
            SavedCandidates.restore(candidates.get(i - levels.length - 1), files, inbox, owned);
          }
        });
    spools.clear();
    durable.levels = Map.of(depth - 1, levels[0].slices(), depth, levels[1].slices());
    durable.candidates = SavedCandidates.of(inbox, owned, candidates);
    durable.graph = graph.restore(share, files);
    return new Levels(depth, levels[0].frontier(), levels[1].frontier(), levels[1].untaken());
  }

  private SavedLevel.Restored restoreLevel(List<SectionPart> parts, int thread) {
    Spool spool = storage.newSpool(buffers.apply(thread));
    spools.add(spool);
    return SavedLevel.restore(parts, files, spool, storage.newLocalPool());
  }

  @Override
  public void close() {
    try (files) {
      spools.forEach(spool -> spool.drop(storage.newLocalPool()));
      if (written != null) {
        written.write().giveUp();
      }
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
