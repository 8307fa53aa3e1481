package fathom.worker.liveness;

import static java.util.Objects.requireNonNull;

import fathom.model.Liveness;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.TaskResult;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Block;
import fathom.worker.liveness.edges.EdgeLog;
import fathom.worker.liveness.edges.EdgeWriter;
import fathom.worker.liveness.edges.GraphRecorder;
import fathom.worker.liveness.graph.AutomatonFacts;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.resource.SearchThreads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part of liveness checking: it logs the edges of the search, and runs cycle checks on
 * them.
 */
public final class LivenessWorker implements GraphRecorder {
  /** How many bytes of messages are worth one more thread. */
  private static final int MESSAGE_BYTES_PER_THREAD = 16 << 10;

  private final Liveness liveness;
  private final ShardMap shards;
  private final int self;
  private final GraphStorage storage;
  private final EdgeLog log;
  private final SuperstepInbox inbox;
  private @Nullable CycleCheck check;
  private @Nullable SuperstepOutbox outbox;
  private @Nullable PhaseRunner runner;

  /** The store that this worker was restored from, whose saved SCC candidates it reads later. */
  private @Nullable Downloads downloads;

  private List<SectionPart> storedCandidates = List.of();

  public LivenessWorker(Liveness liveness, ShardMap shards, int self, GraphStorage storage) {
    this.liveness = liveness;
    this.shards = shards;
    this.self = self;
    this.storage = storage;
    log =
        new EdgeLog(
            shards, self, liveness.labelWords(), storage.newLogSpool(), storage.newBuffer());

    inbox = new SuperstepInbox(storage);
  }

  @Override
  public EdgeWriter newWriter() {
    return log.newWriter();
  }

  @Override
  public void receive(PeerMessage batch) {
    inbox.accept(batch.depth(), batch.block());
  }

  public Report.GraphMeasured measure(WorkerStatus status) {
    log.seal();
    long stateBytes =
        BehaviourGraph.STATE_BYTES + Math.max(StateIndex.STATE_BYTES, maxCandidateBytes());
    long neededBytes = log.states() * stateBytes + log.edges() * BehaviourGraph.EDGE_BYTES;
    // However little memory there is, more pieces than this would cost more than they save.
    long pieces =
        Math.min(
            64, log.states() * StateIndex.STATE_BYTES / (storage.cacheBytes() / 4 * 3 + 1) + 1);
    return new Report.GraphMeasured(
        status, log.states(), log.edges(), neededBytes, storage.cacheBytes(), (int) pieces);
  }

  /** The most memory that a state may take as SCC candidates of one pattern. */
  private long maxCandidateBytes() {
    long most = 0;
    for (Liveness.Pattern pattern : liveness.patterns()) {
      long cyclic = new AutomatonFacts(pattern).cyclicStates();
      most =
          Math.max(most, cyclic * PairMasks.wordsFor(pattern.pairs().size()) * SccCandidates.BYTES);
    }
    return most;
  }

  /** Reads the last round's messages, and then works until it has nothing left or time is up. */
  public Report.SuperstepDone step(
      Command.Superstep command,
      Exchange.Links links,
      SearchThreads threadPool,
      Supplier<WorkerStatus> status) {
    long endNanos = threadPool.nanos(0) + TimeUnit.MILLISECONDS.toNanos(command.sliceMillis());
    if (outbox == null || runner == null) {
      outbox =
          new SuperstepOutbox(links, shards.workers(), threadPool.count(), storage.outboxBytes());
      runner = new PhaseRunner(threadPool, outbox, storage);
    }
    outbox.beginRound(command.round());
    if (command.task() != null) {
      begin(command.task(), threadPool.count());
    }
    long received = inbox.take(command.round() - 1, command.expected(), this::deliver);
    boolean isBusy = check != null && runner.work(check.phase(), check.cache(), endNanos);
    long[] sent = outbox.endRound();
    SccCandidates candidates = check == null ? null : check.candidates();
    return new Report.SuperstepDone(
        status.get(),
        received,
        sent,
        isBusy,
        check == null ? 0 : check.takeEdgeCount(),
        candidates == null ? 0 : candidates.size(),
        check == null ? TaskResult.NONE : check.phase().result());
  }

  /** A check that was released in the middle of a task has no use for its last messages. */
  private void deliver(List<Block> batches, long bytes) {
    if (check != null) {
      long shares = bytes / MESSAGE_BYTES_PER_THREAD + 1;
      requireNonNull(runner).deliver(check.phase(), check.cache(), batches, shares);
    }
  }

  private void begin(CycleTask task, int threads) {
    if (task instanceof CycleTask.Distribute distribute) {
      var graph =
          new BehaviourGraph(shards, self, distribute.gathers(), liveness.labelWords(), storage);
      var builder = new GraphBuilder(graph, log, threads, storage);
      check = new CycleCheck(liveness.patterns(), graph, builder, threads);
    } else if (task instanceof CycleTask.Release) {
      release();
    } else if (task instanceof CycleTask.LoadSaved load) {
      requireNonNull(check).load(load.pattern(), storedCandidates, requireNonNull(downloads));
    } else {
      if (task instanceof CycleTask.Reach || task instanceof CycleTask.Resume) {
        storedCandidates = List.of();
      }
      requireNonNull(check).begin(task);
    }
  }

  @Override
  public void stopChecking() {
    // Through the links, these would keep the whole search of the ended epoch in memory.
    outbox = null;
    runner = null;
    release();
  }

  private void release() {
    CycleCheck ended = check;
    check = null;
    storedCandidates = List.of();
    if (ended != null) {
      ended.close();
    }
  }

  @Override
  public Saved save(Saved before, ChunkWriter edges, ChunkWriter shortLived) {
    SccCandidates candidates = check == null ? null : check.candidates();
    EdgeLog.Saved logged = log.save(before.edges(), edges);
    // A depth-first search is not taken up halfway.
    if (candidates == null || candidates.product.graph.isGathered) {
      return new Saved(logged, storedCandidates, null);
    }
    Object version = candidates.version();
    return new Saved(
        logged,
        version == before.version()
            ? before.candidates()
            : SavedSccCandidates.save(candidates, shards, shortLived),
        version);
  }

  @Override
  public Saved restore(Sections share, Downloads from, Map<Extent, List<EdgeLog.Logged>> kept) {
    downloads = from;
    storedCandidates = share.of(Saved.SCC_CANDIDATES);
    return new Saved(log.restore(share.of(Sections.EDGES), from, kept), storedCandidates, null);
  }

  @Override
  public Map<Extent, List<EdgeLog.Logged>> savedEdges() {
    return log.savedBlocks();
  }

  @Override
  public void close() {
    try (log;
        inbox) {
      release();
    }
  }
}
