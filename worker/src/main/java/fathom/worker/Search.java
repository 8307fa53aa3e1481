package fathom.worker;

import fathom.model.Liveness;
import fathom.model.Model;
import fathom.protocol.Command;
import fathom.protocol.ShardMap;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.checkpoint.Site;
import fathom.protocol.store.Store;
import fathom.worker.cycles.Cycles;
import fathom.worker.cycles.Resources;
import fathom.worker.edges.EdgeWriter;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.Parcel;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Claims;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.resource.Alarm;
import fathom.worker.resource.Fault;
import fathom.worker.resource.Folder;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import fathom.worker.shelf.Shelf;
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
final class Search implements AutoCloseable {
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
  private final Budget budget;
  private final Alarm alarm;
  private final OwnedShards owned;
  private final Storage storage;
  private final PagePool.Stash stash;
  private final Inbox inbox;
  private final Keeper keeper;
  private final Backlog backlog;
  private final Crew crew;
  private final Pass.Hands hands;
  private final Courier courier;
  private final Seat[] seats;
  private final @Nullable Cycles cycles;
  private final Exchange.Links links;

  private Frontier previous = new Frontier(List.of(), 0);
  private Frontier frontier = previous;

  /** The frontier, but for the states that were expanded before the checkpoint it came from. */
  private Frontier untaken = frontier;

  private @Nullable Archive archive;

  /** The frontier's depth. */
  private int settled;

  private long visitedStates;

  Search(
      Command.Load load,
      Model model,
      Budget whole,
      Folder folder,
      Exchange exchange,
      Function<String, Store> stores,
      Alarm alarm) {
    this.stores = stores;
    epoch = load.epoch();
    this.model = model;
    Liveness liveness = model.liveness();
    budget = liveness.isEmpty() ? whole : whole.besideGraph();
    this.alarm = alarm;
    shards = load.shards();
    self = load.worker();
    maxDepth = load.job().maxDepth();
    recordWidth = model.isReduced() ? Records.RANKED : Records.PLAIN;
    owned = new OwnedShards(shards, self);
    storage = new Storage(budget, folder, owned);
    stash = storage.newStash();
    inbox = new Inbox(storage, owned, recordWidth, shards.workers());
    keeper = new Keeper(self, storage);
    backlog = new Backlog(budget.threads(), storage);
    crew = new Crew(budget.threads(), alarm);
    seats = new Seat[budget.threads()];
    for (int thread = 0; thread < seats.length; thread++) {
      seats[thread] = new Seat();
    }
    hands =
        new Pass.Hands(
            crew, thread -> seats[thread].expander(), shards.workers(), alarm, new CoarseClock());
    courier =
        new Courier(self, shards.workers(), crew, thread -> seats[thread].buffer, this::deliver);
    cycles =
        liveness.isEmpty()
            ? null
            : new Cycles(
                liveness,
                shards,
                self,
                new Resources(whole.graphBytes(), budget.ioBufferBytes(), folder, alarm));
    links =
        exchange.join(
            new Exchange.Peers(
                load.epoch(), shards.addresses(), budget.exchangeBytes(), this::receive, alarm));
  }

  Model model() {
    return model;
  }

  long wireBytes() {
    return links.sentBytes();
  }

  /** How many states of the frontier have not been taken. */
  long remaining() {
    return backlog.states();
  }

  /** How many candidates it keeps for the next level. */
  long kept() {
    return keeper.rows();
  }

  Tally seed() {
    Expander expander = seats[0].expander();
    expander.seed(hands.clock());
    expander.flush();
    links.flush();
    return expander.takeTally();
  }

  /** Waits until the given number of candidates is in, and returns how many are. */
  long drain(long expected) {
    return inbox.await(expected, alarm);
  }

  /** Makes the new ones among the drained candidates the frontier, and returns their number. */
  long settle(int depth) {
    deepen(seal(depth));
    storage.leaveRoomFor(frontier.rows(), frontier.bytes());
    backlog.start(frontier, settleShards(frontier));
    return remaining();
  }

  /** Settles candidates that came as slips, and returns how many new ones each worker keeps. */
  long[] settleSlips(int depth) {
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
  long adopt(Command.Adopt command) {
    requireDepth(command.depth() == settled, command.depth());
    keeper.adopt(frontier, command.expected(), alarm, crew, thread -> seats[thread].buffer);
    backlog.start(frontier, frontier.states());
    return remaining();
  }

  /**
   * Sends other workers about the states that they are to borrow, and returns how many each got.
   */
  long[] lend(Command.Lend command) {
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
          Settler settler = seats[thread].settler();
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

  Tally expand(Command.Expand command) {
    int depth = command.depth();
    if (command.borrowed() > 0) {
      catchUp(depth);
      backlog.borrow(command.borrowed(), alarm);
    }
    requireDepth(depth == settled, depth);
    Expander.Task expansion =
        command.keeps() ? Expander.Task.EXPAND_AND_KEEP : Expander.Task.EXPAND_AND_SEND;
    Expander.Task task = depth < maxDepth ? expansion : Expander.Task.CHECK;
    Pass pass =
        new Pass(hands, backlog::claim, backlog::giveBack, depth, task, command.haltsOnFailure());
    Tally tally = pass.run(TimeUnit.MILLISECONDS.toNanos(command.sliceMillis()), remaining());
    backlog.finish(tally.taken());
    links.flush();
    return tally;
  }

  Tally diagnose(int depth) {
    if (depth == 0) {
      seats[0].expander().diagnoseInitialStates();
      return seats[0].expander().takeTally();
    }
    catchUp(depth);
    requireDepth(depth == settled || depth == settled - 1, depth);
    Frontier level = depth == settled ? frontier : previous;
    Claims all = new Claims(level, seats.length);
    return new Pass(hands, all::claim, all::giveBack, depth, Expander.Task.DIAGNOSE, false)
        .run(Long.MAX_VALUE, level.rows());
  }

  Cycles cycles() {
    return Objects.requireNonNull(cycles, "the model has no liveness property");
  }

  Exchange.Links links() {
    return links;
  }

  /** Writes what the store lacks, and returns all the parts of this worker's state. */
  Sections save(Site site, int depth) {
    catchUp(depth);
    // The last depth is only checked, and a deeper run must still expand all of it.
    boolean isLast = settled >= maxDepth;
    var levels =
        new Archive.Levels(settled, previous, frontier, isLast ? untaken : backlog.ownRest());
    return archive(site).save(levels, isLast ? List.of() : backlog.borrowedRests());
  }

  /** Waits a while for the last save to be durable, and says whether it is. */
  boolean sync(long waitMillis) {
    return archive != null && archive.sync(waitMillis);
  }

  /** Takes a share of a checkpoint, and returns how many visited states that held. */
  long restore(Command.Restore command) {
    requireDepth(inbox.depth() == 1, command.depth());
    catchUp(command.depth());
    Archive from = archive(command.site());
    visitedStates = from.restoreVisited(command.sections());
    Archive.Levels levels = from.restoreLevels(command.sections(), command.depth());
    previous = levels.previous();
    frontier = levels.frontier();
    untaken = levels.untaken();
    backlog.start(untaken, untaken.states());
    return visitedStates;
  }

  private Archive archive(Site site) {
    if (archive == null) {
      var shelf = new Shelf(stores.apply(site.location()), site, epoch, self);
      archive =
          new Archive(
              shelf, storage, owned, inbox, keeper, cycles, crew, thread -> seats[thread].tools());
    }
    return archive;
  }

  long parentOf(long high) {
    return seats[0].settler().parentOf(high);
  }

  private void requireDepth(boolean fits, int depth) {
    if (!fits) {
      throw new Fault("a command for depth " + depth + " came at depth " + settled);
    }
  }

  private void deliver(int worker, Parcel parcel) {
    alarm.check();
    if (worker == self) {
      accept(parcel);
    } else {
      links.send(worker, parcel);
    }
  }

  private void receive(Parcel parcel) {
    try {
      accept(parcel);
    } catch (RuntimeException | Error e) {
      alarm.raise(e);
    }
  }

  private void accept(Parcel parcel) {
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
    private @Nullable Settler settler;

    Expander expander() {
      if (expander == null) {
        EdgeWriter edges = cycles == null ? null : cycles.newWriter();
        expander = new Expander(model, shards, budget, buffer, keeper, Search.this::deliver, edges);
      }
      return expander;
    }

    Archive.Tools tools() {
      return new Archive.Tools(settler().bench(), buffer);
    }

    Settler settler() {
      if (settler == null) {
        settler = new Settler(storage, owned, recordWidth, budget.sortBytes(), buffer);
      }
      return settler;
    }
  }
}
