package fathom.worker.cycles;

import static java.util.Objects.requireNonNull;

import fathom.model.Liveness;
import fathom.protocol.Command;
import fathom.protocol.Report;
import fathom.protocol.ShardMap;
import fathom.protocol.Status;
import fathom.protocol.checkpoint.Part;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.cycles.Task;
import fathom.worker.edges.EdgeLog;
import fathom.worker.edges.EdgeWriter;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.Parcel;
import fathom.worker.shelf.ChunkWriter;
import fathom.worker.shelf.Shelf;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a worker has only if its model has liveness: the log of edges, and the looks at it. */
public final class Cycles implements AutoCloseable {
  private static final String EDGES = "edges";
  private static final String SUSPECTS = "suspects";

  private final Liveness liveness;
  private final ShardMap shards;
  private final int self;
  private final Resources resources;
  private final EdgeLog log;
  private final Mailbox mailbox;
  private @Nullable Look look;
  private @Nullable Post post;

  /** The store that this worker was restored from, and the suspects that it has not taken up. */
  private @Nullable Shelf shelf;

  private List<Part> storedSuspects = List.of();

  /**
   * What the store holds.
   *
   * @param version tells whether the suspects have changed since they were written
   */
  public record Saved(EdgeLog.Saved edges, List<Part> suspects, @Nullable Object version) {
    public static final Saved NONE = new Saved(EdgeLog.Saved.NONE, List.of(), null);

    /** The sections of a checkpoint that name it. A safety check has none. */
    public Map<String, List<Part>> sections() {
      return this == NONE ? Map.of() : Map.of(EDGES, edges.parts(), SUSPECTS, suspects);
    }
  }

  public Cycles(Liveness liveness, ShardMap shards, int self, Resources resources) {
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
    mailbox = new Mailbox(resources);
  }

  /** Makes one thread's way into the log. */
  public EdgeWriter newWriter() {
    return log.newWriter();
  }

  /** Takes a peer's letter, from any thread. */
  public void receive(Parcel letter) {
    mailbox.accept(letter.depth(), letter.block());
  }

  public Report.Measured measure(Status status) {
    log.seal();
    long stateBytes = Graph.STATE_BYTES + Math.max(Directory.STATE_BYTES, mostSuspectBytes());
    long neededBytes = log.states() * stateBytes + log.edges() * Graph.EDGE_BYTES;
    // However little memory there is, more pieces than this would cost more than they save.
    long pieces =
        Math.min(
            64, log.states() * Directory.STATE_BYTES / (resources.cacheBytes() / 4 * 3 + 1) + 1);
    return new Report.Measured(
        status, log.states(), log.edges(), neededBytes, resources.cacheBytes(), (int) pieces);
  }

  /** The most that a state may take as suspects of one pattern. */
  private long mostSuspectBytes() {
    long most = 0;
    for (Liveness.Pattern pattern : liveness.patterns()) {
      long cyclic = new Automaton(pattern).cyclicStates();
      most = Math.max(most, cyclic * Masks.wordsFor(pattern.pairs().size()) * Suspects.BYTES);
    }
    return most;
  }

  /** Reads the last round's letters, and then works until it has nothing left or time is up. */
  public Report.Stepped step(Command.Step command, Exchange.Links links, Supplier<Status> status) {
    long endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(command.sliceMillis());
    if (post == null) {
      post = new Post(links, shards.workers());
    }
    post.beginRound(command.round());
    if (command.task() != null) {
      begin(command.task(), post);
    }
    Phase phase = look == null ? Phase.DONE : look.phase();
    long received = mailbox.take(command.round() - 1, command.expected(), l -> read(l, phase));
    boolean isBusy;
    do {
      resources.alarm().check();
      isBusy = phase.work();
    } while (isBusy && System.nanoTime() - endNanos < 0);
    long[] sent = post.endRound();
    Suspects suspects = look == null ? null : look.suspects();
    return new Report.Stepped(
        status.get(),
        received,
        sent,
        isBusy,
        look == null ? 0 : look.takeSteps(),
        suspects == null ? 0 : suspects.members.size(),
        phase.answer());
  }

  private static void read(byte[] letter, Phase phase) {
    for (ByteBuffer messages = Post.read(letter); messages.hasRemaining(); ) {
      phase.receive(messages);
    }
  }

  private void begin(Task task, Post out) {
    if (task instanceof Task.Deal deal) {
      var graph = new Graph(shards, self, deal.gathers(), liveness.labelWords(), resources);
      var builder = new Builder(graph, log, out, shards.workers(), resources);
      look = new Look(liveness.patterns(), graph, builder, out);
    } else if (task instanceof Task.Release) {
      release();
    } else if (task instanceof Task.Recall recall) {
      requireNonNull(look).recall(recall.pattern(), storedSuspects, requireNonNull(shelf));
    } else {
      if (task instanceof Task.Reach || task instanceof Task.Resume) {
        storedSuspects = List.of();
      }
      requireNonNull(look).begin(task);
    }
  }

  private void release() {
    Look ended = look;
    look = null;
    storedSuspects = List.of();
    if (ended != null) {
      ended.close();
    }
  }

  /** Writes the new edges to one file, and the suspects, which are soon garbage, to another. */
  public Saved save(Saved before, ChunkWriter edges, ChunkWriter passing) {
    Suspects suspects = look == null ? null : look.suspects();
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
            : SavedSuspects.save(suspects, shards, passing),
        version);
  }

  /** Reads this worker's edges. The suspects are read once their states have numbers again. */
  public Saved restore(Sections share, Shelf from) {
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
