package fathom.worker.search;

import fathom.model.Liveness;
import fathom.model.Model;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.ShardMap;
import fathom.storage.Store;
import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.checkpoint.WorkerCheckpointer;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.FrontierPartition;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.liveness.LivenessWorker;
import fathom.worker.liveness.edges.EdgeWriter;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.resource.CoarseClock;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.FingerprintRecords;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.SearchThreads;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One worker's part of one job in one epoch: the two halves of a level, settle and expand. */
public final class SearchWorker implements AutoCloseable {
  // How many candidates are worth one more thread in settling.
  private static final int CANDIDATES_PER_THREAD = 2048;
  private static final int SPILLED_CANDIDATES_PER_THREAD = 8;

  private final Model model;
  private final ShardMap shards;
  private final Function<String, Store> stores;
  private final long epoch;
  private final int self;
  private final int maxDepth;
  private final int recordWidth;
  private final MemoryBudget budget;
  private final FailureLatch alarm;
  private final OwnedShards owned;
  private final LevelStorage storage;
  private final PagePool.Stash stash;
  private final CandidateInbox inbox;
  private final RetainedStates keeper;
  private final PendingStates backlog;
  private final SearchThreads crew;
  private final FrontierPass.Hands hands;
  private final RebalanceSender courier;
  private final Seat[] seats;
  private final @Nullable LivenessWorker cycles;
  private final Exchange.Links links;

  private Frontier previous = new Frontier(List.of(), 0);
  private Frontier frontier = previous;

  /** The frontier, but for the states that were expanded before the checkpoint it came from. */
  private Frontier untaken = frontier;

  private @Nullable WorkerCheckpointer archive;

  /** The frontier's depth. */
  private int settled;

  private long visitedStates;

  public SearchWorker(
      Command.Load load,
      Model model,
      MemoryBudget whole,
      WorkDirectory folder,
      Exchange exchange,
      Function<String, Store> stores,
      FailureLatch alarm) {
    this.stores = stores;
    epoch = load.epoch();
    this.model = model;
    Liveness liveness = model.liveness();
    budget = liveness.isEmpty() ? whole : whole.besideGraph();
    this.alarm = alarm;
    shards = load.shards();
    self = load.worker();
    maxDepth = load.job().maxDepth();
    recordWidth = model.isReduced() ? FingerprintRecords.RANKED : FingerprintRecords.PLAIN;
    owned = new OwnedShards(shards, self);
    storage = new LevelStorage(budget, folder, owned);
    stash = storage.newStash();
    inbox = new CandidateInbox(storage, owned, recordWidth, shards.workers());
    keeper = new RetainedStates(self, storage);
    backlog = new PendingStates(budget.threads(), storage);
    crew = new SearchThreads(budget.threads(), alarm);
    seats = new Seat[budget.threads()];
    for (int thread = 0; thread < seats.length; thread++) {
      seats[thread] = new Seat();
    }
    hands =
        new FrontierPass.Hands(
            crew, thread -> seats[thread].expander(), shards.workers(), alarm, new CoarseClock());
    courier =
        new RebalanceSender(
            self, shards.workers(), crew, thread -> seats[thread].buffer, this::deliver);
    cycles =
        liveness.isEmpty()
            ? null
            : new LivenessWorker(
                liveness,
                shards,
                self,
                new GraphStorage(whole.graphBytes(), budget.ioBufferBytes(), folder, alarm));
    links =
        exchange.join(
            new Exchange.Peers(
                load.epoch(), shards.addresses(), budget.exchangeBytes(), this::receive, alarm));
  }

  public Model model() {
    return model;
  }

  public long wireBytes() {
    return links.sentBytes();
  }

  /** How many states of the frontier have not been taken. */
  public long remaining() {
    return backlog.states();
  }

  /** How many candidates it keeps for the next level. */
  public long kept() {
    return keeper.rows();
  }

  public ExpansionCounts seed() {
    Expander expander = seats[0].expander();
    expander.seed(hands.clock());
    expander.flush();
    links.flush();
    return expander.takeTally();
  }

  /** Waits until the given number of candidates is in, and returns how many are. */
  public long drain(long expected) {
    return inbox.await(expected, alarm);
  }

  /** Makes the new ones among the drained candidates the frontier, and returns their number. */
  public long settle(int depth) {
    deepen(seal(depth));
    storage.leaveRoomFor(frontier.rows(), frontier.bytes());
    backlog.start(frontier, settleShards(frontier));
    return remaining();
  }

  /** Settles candidates that came as slips, and returns how many new ones each worker keeps. */
  public long[] settleSlips(int depth) {
    Frontier slips = seal(depth);
    try {
      deepen(keeper.seal());
      storage.leaveRoomFor(slips.rows(), frontier.bytes());
      long fresh = settleShards(slips);
      long[] answered = courier.answer(slips, settled);
      links.flush();
      if (Arrays.stream(answered).sum() != fresh) {
        throw new IllegalStateException("the answers do not name all " + fresh + " new states");
      }
      return answered;
    } finally {
      slips.drop(stash);
    }
  }

  private Frontier seal(int depth) {
    catchUp(depth - 1);
    requireDepth(depth == inbox.depth(), depth);
    return inbox.spools().seal();
  }

  /** Makes the kept states that their owners found new the frontier, and returns their number. */
  public long adopt(Command.PromoteRetained command) {
    requireDepth(command.depth() == settled, command.depth());
    keeper.adopt(frontier, command.expected(), alarm, crew, thread -> seats[thread].buffer);
    backlog.start(frontier, frontier.states());
    return remaining();
  }

  /**
   * Sends other workers about the states that they are to borrow, and returns how many each got.
   */
  public long[] lend(Command.Rebalance command) {
    requireDepth(command.depth() == settled, command.depth());
    long[] lent = courier.lend(backlog, command.states(), settled);
    links.flush();
    return lent;
  }

  private void deepen(Frontier next) {
    previous.drop(stash);
    previous = frontier;
    frontier = next;
    untaken = next;
    backlog.start(next, 0);
    settled++;
  }

  /** Passes the levels, up to a depth, that it was not asked to settle since they had nothing. */
  private void catchUp(int depth) {
    inbox.skipTo(depth + 1);
    settled = Math.max(settled, depth - 2);
    while (settled < depth) {
      requireDepth(remaining() == 0, depth);
      deepen(new Frontier(List.of(), 0));
    }
  }

  private long settleShards(Frontier level) {
    List<Candidates> lists = inbox.candidatesByKeeper();
    BitSet touched = new BitSet();
    for (Candidates list : lists) {
      touched.or(list.touched());
    }
    int[] queue = new int[touched.cardinality()];
    for (int i = 0; i < queue.length; i++) {
      queue[i] = touched.nextSetBit(i == 0 ? 0 : queue[i - 1] + 1);
    }
    AtomicInteger next = new AtomicInteger();
    AtomicLong fresh = new AtomicLong();
    boolean spilled = storage.visited().hasSpilled();
    crew.run(
        level.rows() / (spilled ? SPILLED_CANDIDATES_PER_THREAD : CANDIDATES_PER_THREAD),
        thread -> {
          Deduplicator settler = seats[thread].settler();
          for (int i = next.getAndIncrement(); i < queue.length; i = next.getAndIncrement()) {
            alarm.check();
            fresh.addAndGet(settler.settle(queue[i], lists, level));
          }
        });
    storage.visited().commit();
    visitedStates += fresh.get();
    storage.afterSettling(visitedStates);
    inbox.advance();
    return fresh.get();
  }

  public ExpansionCounts expand(Command.Expand command) {
    int depth = command.depth();
    if (command.stolen() > 0) {
      catchUp(depth);
      backlog.borrow(command.stolen(), alarm);
    }
    requireDepth(depth == settled, depth);
    Expander.Task expansion =
        command.retains() ? Expander.Task.EXPAND_AND_KEEP : Expander.Task.EXPAND_AND_SEND;
    Expander.Task task = depth < maxDepth ? expansion : Expander.Task.CHECK;
    FrontierPass pass =
        new FrontierPass(
            hands, backlog::claim, backlog::giveBack, depth, task, command.haltsOnFailure());
    ExpansionCounts tally =
        pass.run(TimeUnit.MILLISECONDS.toNanos(command.sliceMillis()), remaining());
    backlog.finish(tally.taken());
    links.flush();
    return tally;
  }

  public ExpansionCounts diagnose(int depth) {
    if (depth == 0) {
      seats[0].expander().diagnoseInitialStates();
      return seats[0].expander().takeTally();
    }
    catchUp(depth);
    requireDepth(depth == settled || depth == settled - 1, depth);
    Frontier level = depth == settled ? frontier : previous;
    FrontierPartition all = new FrontierPartition(level, seats.length);
    return new FrontierPass(hands, all::claim, all::giveBack, depth, Expander.Task.DIAGNOSE, false)
        .run(Long.MAX_VALUE, level.rows());
  }

  public LivenessWorker cycles() {
    return Objects.requireNonNull(cycles, "the model has no liveness property");
  }

  public Exchange.Links links() {
    return links;
  }

  /** Writes what the store lacks, and returns all the parts of this worker's state. */
  public Sections save(CheckpointLocation site, int depth) {
    catchUp(depth);
    // The last depth is only checked, and a deeper run must still expand all of it.
    boolean isLast = settled >= maxDepth;
    var levels =
        new WorkerCheckpointer.Levels(
            settled, previous, frontier, isLast ? untaken : backlog.ownRest());
    return archive(site).save(levels, isLast ? List.of() : backlog.borrowedRests());
  }

  /** Waits a while for the last save to be durable, and says whether it is. */
  public boolean sync(long waitMillis) {
    return archive != null && archive.sync(waitMillis);
  }

  /** Takes a share of a checkpoint, and returns how many visited states that held. */
  public long restore(Command.Restore command) {
    requireDepth(inbox.depth() == 1, command.depth());
    catchUp(command.depth());
    WorkerCheckpointer from = archive(command.site());
    visitedStates = from.restoreVisited(command.sections());
    WorkerCheckpointer.Levels levels = from.restoreLevels(command.sections(), command.depth());
    previous = levels.previous();
    frontier = levels.frontier();
    untaken = levels.untaken();
    backlog.start(untaken, untaken.states());
    return visitedStates;
  }

  private WorkerCheckpointer archive(CheckpointLocation site) {
    if (archive == null) {
      var shelf = new CheckpointFiles(stores.apply(site.location()), site, epoch, self);
      archive =
          new WorkerCheckpointer(
              shelf, storage, owned, inbox, keeper, cycles, crew, thread -> seats[thread].tools());
    }
    return archive;
  }

  public long parentOf(long high) {
    return seats[0].settler().parentOf(high);
  }

  private void requireDepth(boolean fits, int depth) {
    if (!fits) {
      throw new WorkerFault("a command for depth " + depth + " came at depth " + settled);
    }
  }

  private void deliver(int worker, PeerMessage parcel) {
    alarm.check();
    if (worker == self) {
      accept(parcel);
    } else {
      links.send(worker, parcel);
    }
  }

  private void receive(PeerMessage parcel) {
    try {
      accept(parcel);
    } catch (RuntimeException | Error e) {
      alarm.raise(e);
    }
  }

  private void accept(PeerMessage parcel) {
    switch (parcel.kind()) {
      case STATES, SLIP -> inbox.accept(parcel);
      case ANSWER -> keeper.accept(parcel);
      case LOAN -> backlog.accept(parcel);
      case LETTER -> cycles().receive(parcel);
    }
  }

  /** Stops taking candidates, and deletes the job's files. */
  @Override
  public void close() {
    links.close();
    crew.close();
    hands.clock().close();
    if (archive != null) {
      archive.close();
    }
    try (storage;
        cycles) {
      inbox.drop();
      keeper.drop();
      backlog.drop();
      previous.drop(stash);
      frontier.drop(stash);
    }
  }

  /** One thread's tools, made on that thread when it first needs them. */
  private final class Seat {
    private final IoBuffer buffer = storage.newBuffer();
    private @Nullable Expander expander;
    private @Nullable Deduplicator settler;

    Expander expander() {
      if (expander == null) {
        EdgeWriter edges = cycles == null ? null : cycles.newWriter();
        expander =
            new Expander(model, shards, budget, buffer, keeper, SearchWorker.this::deliver, edges);
      }
      return expander;
    }

    WorkerCheckpointer.Tools tools() {
      return new WorkerCheckpointer.Tools(settler().bench(), buffer);
    }

    Deduplicator settler() {
      if (settler == null) {
        settler = new Deduplicator(storage, owned, recordWidth, budget.sortBytes(), buffer);
      }
      return settler;
    }
  }
}
