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
import fathom.worker.liveness.LivenessWorker;
import fathom.worker.resource.SearchThreads;
import fathom.worker.visited.MergeBuffers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A worker's state in the store: what is there already, and how to add the rest or get it back. */
public final class WorkerCheckpointer implements AutoCloseable {
  private static final String VISITED = "visited";
  private static final String FRONTIER = "frontier";

  /** The level before the frontier, which is expanded again if the frontier breaks an invariant. */
  private static final String PREVIOUS = "previous";

  private static final String CANDIDATES = "candidates";

  /** The states of the candidates, if those are slips. */
  private static final String KEPT = "kept";

  /** Levels are soon garbage, so they do not share a file with runs. */
  private static final String LEVEL_FILE = "level";

  private static final String EDGES_FILE = "edges";

  /** Each has two files open, and a store may buffer megabytes for a file. */
  private static final int MOST_WRITERS = 8;

  private final CheckpointFiles shelf;
  private final LevelStorage storage;
  private final OwnedShards owned;
  private final CandidateInbox inbox;
  private final RetainedStates keeper;
  private final @Nullable LivenessWorker cycles;
  private final SearchThreads crew;
  private final IntFunction<Tools> tools;

  /** The spools of a restore, which has no frontier to drop them if it fails. */
  private final List<Spool> spools = Collections.synchronizedList(new ArrayList<>());

  private Ledger durable;
  private @Nullable Written written;

  /** What one thread works with. */
  public record Tools(MergeBuffers bench, IoBuffer buffer) {}

  /** The frontier of a depth, the view of what is left of it, and the frontier before it. */
  public record Levels(int depth, Frontier previous, Frontier frontier, Frontier untaken) {}

  /**
   * What the store holds.
   *
   * @param runs the parts of each owned shard
   * @param levels the slices of frontiers, by depth
   */
  private record Ledger(
      List<List<SectionPart>> runs,
      Map<Integer, List<Slice>> levels,
      SavedCandidates candidates,
      RetainedStates.Saved kept,
      LivenessWorker.Saved graph) {}

  /** A save that counts only once its files are durable. */
  private record Written(Ledger ledger, CheckpointWrite files) {}

  public WorkerCheckpointer(
      CheckpointFiles shelf,
      LevelStorage storage,
      OwnedShards owned,
      CandidateInbox inbox,
      RetainedStates keeper,
      @Nullable LivenessWorker cycles,
      SearchThreads crew,
      IntFunction<Tools> tools) {
    this.shelf = shelf;
    this.storage = storage;
    this.owned = owned;
    this.inbox = inbox;
    this.keeper = keeper;
    this.cycles = cycles;
    this.crew = crew;
    this.tools = tools;
    List<List<SectionPart>> none = Collections.nCopies(owned.numbers().length, List.of());
    durable =
        new Ledger(
            none,
            Map.of(),
            SavedCandidates.NONE,
            RetainedStates.Saved.NONE,
            LivenessWorker.Saved.NONE);
  }

  /** Saves the levels, and what is left of each loan as more of the frontier. */
  public Sections save(Levels levels, List<Frontier> loans) {
    sync(Long.MAX_VALUE);
    shelf.checkShared();
    var files = new CheckpointWrite(shelf);
    List<IntConsumer> tasks = new ArrayList<>();
    var graph = new AtomicReference<>(durable.graph());
    if (cycles != null) {
      tasks.add(thread -> graph.set(saveGraph(files, thread)));
    }
    var candidates = new AtomicReference<>(durable.candidates());
    tasks.add(
        thread ->
            candidates.set(
                durable
                    .candidates()
                    .save(
                        inbox, owned, files.of(thread, LEVEL_FILE), tools.apply(thread).buffer())));
    int depth = levels.depth();
    var kept = new AtomicReference<>(durable.kept());
    tasks.add(thread -> kept.set(saveKept(depth + 1, files, thread)));
    boolean isBegun = levels.untaken().states() < levels.frontier().states();
    var previous =
        new Level(durable.levels().get(depth - 1), levels.previous(), null, files, tasks);
    Frontier untaken = isBegun ? levels.untaken() : null;
    var frontier = new Level(durable.levels().get(depth), levels.frontier(), untaken, files, tasks);
    List<Level> pieces = new ArrayList<>(List.of(frontier));
    loans.forEach(loan -> pieces.add(new Level(null, loan, null, files, tasks)));
    List<List<SectionPart>> runs = new ArrayList<>(durable.runs());
    for (int index = 0; index < runs.size(); index++) {
      int shard = index;
      tasks.add(thread -> runs.set(shard, saveShard(shard, files, thread)));
    }
    try {
      crew.share(tasks.size(), MOST_WRITERS, (thread, i) -> files.fill(tasks.get(i), thread));
      files.seal();
    } catch (RuntimeException | Error e) {
      files.abandon();
      throw e;
    }
    Map<Integer, List<Slice>> slices =
        Map.of(depth - 1, previous.slices(), depth, frontier.slices());
    var ledger =
        new Ledger(
            runs,
            slices,
            Objects.requireNonNull(candidates.get()),
            Objects.requireNonNull(kept.get()),
            Objects.requireNonNull(graph.get()));
    written = new Written(ledger, files);
    Map<String, List<SectionPart>> sections = new TreeMap<>(ledger.graph().sections());
    sections.put(VISITED, runs.stream().flatMap(List::stream).toList());
    sections.put(PREVIOUS, List.of(previous.parts));
    sections.put(FRONTIER, pieces.stream().flatMap(piece -> Stream.of(piece.parts)).toList());
    sections.put(CANDIDATES, ledger.candidates().parts());
    sections.put(KEPT, ledger.kept().parts());
    return new Sections(sections);
  }

  private RetainedStates.Saved saveKept(int depth, CheckpointWrite files, int thread) {
    IoBuffer buffer = tools.apply(thread).buffer();
    return keeper.save(durable.kept(), depth, files.of(thread, LEVEL_FILE), buffer);
  }

  private LivenessWorker.Saved saveGraph(CheckpointWrite files, int thread) {
    return Objects.requireNonNull(cycles)
        .save(durable.graph(), files.of(thread, EDGES_FILE), files.of(thread, LEVEL_FILE));
  }

  private List<SectionPart> saveShard(int shard, CheckpointWrite files, int thread) {
    return storage
        .visited()
        .save(
            shard,
            durable.runs().get(shard),
            files.of(thread, VISITED),
            tools.apply(thread).bench());
  }

  /** Waits a while for the last save to be durable, and says whether it is. */
  public boolean sync(long waitMillis) {
    Written last = written;
    if (last != null) {
      // If the files fail, the next save starts from the one before.
      written = null;
      if (last.files().awaitDurable(waitMillis)) {
        durable = last.ledger();
      } else {
        written = last;
      }
    }
    return written == null;
  }

  /** Returns how many states were visited. */
  public long restoreVisited(Sections share) {
    shelf.checkShared();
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
    crew.share(
        runs.size(),
        Integer.MAX_VALUE,
        (thread, shard) ->
            storage.visited().restore(shard, runs.get(shard), shelf, tools.apply(thread).bench()));
    storage.visited().commit();
    storage.afterSettling(states);
    durable =
        new Ledger(runs, durable.levels(), durable.candidates(), durable.kept(), durable.graph());
    return states;
  }

  /** Also takes the candidates of the next level into the inbox, and any edges into their log. */
  public Levels restoreLevels(Sections share, int depth) {
    var levels = new SavedLevel.Restored[2];
    List<SectionPart> candidates = share.of(CANDIDATES);
    var kept = new AtomicReference<>(RetainedStates.Saved.NONE);
    crew.share(
        levels.length + 1 + candidates.size(),
        Integer.MAX_VALUE,
        (thread, i) -> {
          if (i < levels.length) {
            levels[i] = restoreLevel(share.of(i == 0 ? PREVIOUS : FRONTIER), thread);
          } else if (i == levels.length) {
            kept.set(keeper.restore(share.of(KEPT), depth + 1, shelf));
          } else {
            SavedCandidates.restore(candidates.get(i - levels.length - 1), shelf, inbox, owned);
          }
        });
    spools.clear();
    durable =
        new Ledger(
            durable.runs(),
            Map.of(depth - 1, levels[0].slices(), depth, levels[1].slices()),
            SavedCandidates.of(inbox, owned, candidates),
            Objects.requireNonNull(kept.get()),
            cycles == null ? LivenessWorker.Saved.NONE : cycles.restore(share, shelf));
    return new Levels(depth, levels[0].frontier(), levels[1].frontier(), levels[1].untaken());
  }

  private SavedLevel.Restored restoreLevel(List<SectionPart> parts, int thread) {
    Spool spool = storage.newSpool(tools.apply(thread).buffer());
    spools.add(spool);
    return SavedLevel.restore(parts, shelf, spool, storage.newStash());
  }

  @Override
  public void close() {
    try (shelf) {
      spools.forEach(spool -> spool.drop(storage.newStash()));
      if (written != null) {
        written.files().giveUp();
      }
    }
  }

  /** The saving of one frontier, as a task for each slice. */
  private final class Level {
    final List<Slice> before;
    final SectionPart[] parts;

    Level(
        @Nullable List<Slice> known,
        Frontier frontier,
        @Nullable Frontier untaken,
        CheckpointWrite files,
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
                        files.of(thread, LEVEL_FILE),
                        tools.apply(thread).buffer()));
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
