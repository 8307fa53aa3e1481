package fathom.worker.liveness;

import static java.util.Objects.requireNonNull;

import fathom.model.Liveness;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.protocol.liveness.CycleTask;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.liveness.edges.EdgeLog;
import fathom.worker.liveness.edges.EdgeWriter;
import fathom.worker.liveness.graph.AutomatonFacts;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.StateIndex;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a worker has only if its model has liveness: the log of edges, and the looks at it. */
public final class LivenessWorker implements AutoCloseable {
  private static final String EDGES = "edges";
  private static final String SUSPECTS = "suspects";

  private final Liveness liveness;
  private final ShardMap shards;
  private final int self;
  private final GraphStorage resources;
  private final EdgeLog log;
  private final SuperstepInbox mailbox;
  private @Nullable CycleCheck look;
  private @Nullable SuperstepOutbox post;

  /** The store that this worker was restored from, and the suspects that it has not taken up. */
  private @Nullable CheckpointFiles shelf;

  private List<SectionPart> storedSuspects = List.of();

  /**
   * What the store holds.
   *
   * @param version tells whether the suspects have changed since they were written
   */
  public record Saved(EdgeLog.Saved edges, List<SectionPart> suspects, @Nullable Object version) {
    public static final Saved NONE = new Saved(EdgeLog.Saved.NONE, List.of(), null);

    /** The sections of a checkpoint that name it. A safety check has none. */
    public Map<String, List<SectionPart>> sections() {
      return this == NONE ? Map.of() : Map.of(EDGES, edges.parts(), SUSPECTS, suspects);
    }
  }

  public LivenessWorker(Liveness liveness, ShardMap shards, int self, GraphStorage resources) {
    this.liveness = liveness;
    this.shards = shards;
    this.self = self;
    this.resources = resources;
    log =
        new EdgeLog(
            shards,
            self,
            liveness.labelWords(),
            resources.newLogSpool(),
            resources.newStash(),
            resources.newBuffer());
    mailbox = new SuperstepInbox(resources);
  }

  /** Makes one thread's way into the log. */
  public EdgeWriter newWriter() {
    return log.newWriter();
  }

  /** Takes a peer's letter, from any thread. */
  public void receive(PeerMessage letter) {
    mailbox.accept(letter.depth(), letter.block());
  }

  public Report.GraphMeasured measure(WorkerStatus status) {
    log.seal();
    long stateBytes =
        BehaviourGraph.STATE_BYTES + Math.max(StateIndex.STATE_BYTES, mostSuspectBytes());
    long neededBytes = log.states() * stateBytes + log.edges() * BehaviourGraph.EDGE_BYTES;
    // However little memory there is, more pieces than this would cost more than they save.
    long pieces =
        Math.min(
            64, log.states() * StateIndex.STATE_BYTES / (resources.cacheBytes() / 4 * 3 + 1) + 1);
    return new Report.GraphMeasured(
        status, log.states(), log.edges(), neededBytes, resources.cacheBytes(), (int) pieces);
  }

  /** The most that a state may take as suspects of one pattern. */
  private long mostSuspectBytes() {
    long most = 0;
    for (Liveness.Pattern pattern : liveness.patterns()) {
      long cyclic = new AutomatonFacts(pattern).cyclicStates();
      most =
          Math.max(most, cyclic * PairMasks.wordsFor(pattern.pairs().size()) * SccCandidates.BYTES);
    }
    return most;
  }

  /** Reads the last round's letters, and then works until it has nothing left or time is up. */
  public Report.SuperstepDone step(
      Command.Superstep command, Exchange.Links links, Supplier<WorkerStatus> status) {
    long endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(command.sliceMillis());
    if (post == null) {
      post = new SuperstepOutbox(links, shards.workers());
    }
    post.beginRound(command.round());
    if (command.task() != null) {
      begin(command.task(), post);
    }
    TaskPhase phase = look == null ? TaskPhase.DONE : look.phase();
    long received = mailbox.take(command.round() - 1, command.expected(), l -> read(l, phase));
    boolean isBusy;
    do {
      resources.alarm().check();
      isBusy = phase.work();
    } while (isBusy && System.nanoTime() - endNanos < 0);
    long[] sent = post.endRound();
    SccCandidates suspects = look == null ? null : look.suspects();
    return new Report.SuperstepDone(
        status.get(),
        received,
        sent,
        isBusy,
        look == null ? 0 : look.takeSteps(),
        suspects == null ? 0 : suspects.members.size(),
        phase.answer());
  }

  private static void read(byte[] letter, TaskPhase phase) {
    for (ByteBuffer messages = SuperstepOutbox.read(letter); messages.hasRemaining(); ) {
      phase.receive(messages);
    }
  }

  private void begin(CycleTask task, SuperstepOutbox out) {
    if (task instanceof CycleTask.Distribute deal) {
      var graph =
          new BehaviourGraph(shards, self, deal.gathers(), liveness.labelWords(), resources);
      var builder = new GraphBuilder(graph, log, out, shards.workers(), resources);
      look = new CycleCheck(liveness.patterns(), graph, builder, out);
    } else if (task instanceof CycleTask.Release) {
      release();
    } else if (task instanceof CycleTask.LoadSaved recall) {
      requireNonNull(look).recall(recall.pattern(), storedSuspects, requireNonNull(shelf));
    } else {
      if (task instanceof CycleTask.Reach || task instanceof CycleTask.Resume) {
        storedSuspects = List.of();
      }
      requireNonNull(look).begin(task);
    }
  }

  private void release() {
    CycleCheck ended = look;
    look = null;
    storedSuspects = List.of();
    if (ended != null) {
      ended.close();
    }
  }

  /** Writes the new edges to one file, and the suspects, which are soon garbage, to another. */
  public Saved save(Saved before, ChunkWriter edges, ChunkWriter passing) {
    SccCandidates suspects = look == null ? null : look.suspects();
    EdgeLog.Saved logged = log.save(before.edges(), edges);
    // A depth-first search is not taken up halfway.
    if (suspects == null || suspects.product.graph.isGathered) {
      return new Saved(logged, storedSuspects, null);
    }
    Object version = suspects.version();
    return new Saved(
        logged,
        version == before.version()
            ? before.suspects()
            : SavedSccCandidates.save(suspects, shards, passing),
        version);
  }

  /** Reads this worker's edges. The suspects are read once their states have numbers again. */
  public Saved restore(Sections share, CheckpointFiles from) {
    shelf = from;
    storedSuspects = share.of(SUSPECTS);
    return new Saved(log.restore(share.of(EDGES), from), storedSuspects, null);
  }

  /** Deletes the files. No letter may arrive any more. */
  @Override
  public void close() {
    try (log;
        mailbox) {
      release();
    }
  }
}
