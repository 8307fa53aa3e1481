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
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One worker's part of one job in one epoch: the two halves of a level, settle and expand. */
final class Search implements AutoCloseable {
  /** The calling thread expands alone for this long, so that a tiny level wakes no other. */
  private static final long ALONE_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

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
  private final Crew crew;
  private final Seat[] seats;
  private final @Nullable Cycles cycles;
  private final Exchange.Links links;

  private Frontier previous = new Frontier(List.of(), 0);
  private Frontier frontier = previous;

  /** The frontier, but for the states that were expanded before the checkpoint it came from. */
  private Frontier untaken = frontier;

  private Claims claims;
  private @Nullable Archive archive;

  /** The frontier's depth. */
  private int settled;

  private long remaining;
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
    inbox = new Inbox(storage, owned, recordWidth);
    crew = new Crew(budget.threads(), alarm);
    claims = new Claims(frontier, budget.threads());
    seats = new Seat[budget.threads()];
    for (int thread = 0; thread < seats.length; thread++) {
      seats[thread] = new Seat();
    }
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
    return remaining;
  }

  Tally seed() {
    Expander expander = seats[0].expander();
    expander.seed();
    expander.flush();
    links.flush();
    return expander.takeTally();
  }

  /** Waits until the given number of candidates is in, and returns how many are. */
  long drain(long expected) {
    for (long known = inbox.received(); known < expected; known = inbox.received()) {
      long before = known;
      alarm.await(
          (expected - known) + " states from other workers",
          millis -> inbox.exceeds(before, millis));
    }
    alarm.check();
    return inbox.received();
  }

  /** Makes the new ones among the drained candidates the frontier, and returns their number. */
  long settle(int depth) {
    catchUp(depth - 1);
    requireDepth(depth == inbox.depth(), depth);
    deepen(inbox.seal());
    storage.beforeSettling(frontier);
    remaining = settleShards(inbox.candidates());
    visitedStates += remaining;
    storage.afterSettling(visitedStates);
    inbox.advance();
    return remaining;
  }

  private void deepen(Frontier next) {
    previous.drop(stash);
    previous = frontier;
    frontier = next;
    untaken = next;
    claims = new Claims(next, seats.length);
    settled++;
  }

  /** Passes the levels, up to a depth, that it was not asked to settle since they had nothing. */
  private void catchUp(int depth) {
    inbox.skipTo(depth + 1);
    settled = Math.max(settled, depth - 2);
    while (settled < depth) {
      requireDepth(remaining == 0, depth);
      deepen(new Frontier(List.of(), 0));
    }
  }

  private long settleShards(List<Candidates> lists) {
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
        frontier.rows() / (spilled ? SPILLED_CANDIDATES_PER_THREAD : CANDIDATES_PER_THREAD),
        thread -> {
          Settler settler = seats[thread].settler();
          for (int i = next.getAndIncrement(); i < queue.length; i = next.getAndIncrement()) {
            alarm.check();
            fresh.addAndGet(settler.settle(queue[i], lists, frontier));
          }
        });
    storage.visited().commit();
    return fresh.get();
  }

  Tally expand(Command.Expand command) {
    int depth = command.depth();
    requireDepth(depth == settled, depth);
    Expander.Task task = depth < maxDepth ? Expander.Task.CHECK_AND_EXPAND : Expander.Task.CHECK;
    Pass pass = new Pass(untaken, claims, depth, task, command.haltsOnFailure());
    Tally tally = pass.run(TimeUnit.MILLISECONDS.toNanos(command.sliceMillis()), remaining);
    remaining -= tally.taken();
    links.flush();
    return tally;
  }

  Tally diagnose(int depth) {
    catchUp(depth);
    requireDepth(depth == settled || depth == settled - 1, depth);
    Frontier level = depth == settled ? frontier : previous;
    Claims all = new Claims(level, seats.length);
    return new Pass(level, all, depth, Expander.Task.DIAGNOSE, false)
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
    Frontier rest = settled < maxDepth ? claims.rest() : untaken;
    return archive(site).save(new Archive.Levels(settled, previous, frontier, rest));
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
    claims = new Claims(untaken, seats.length);
    remaining = untaken.states();
    return visitedStates;
  }

  private Archive archive(Site site) {
    if (archive == null) {
      var shelf = new Shelf(stores.apply(site.location()), site, epoch, self);
      archive =
          new Archive(shelf, storage, owned, inbox, cycles, crew, thread -> seats[thread].tools());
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
      inbox.accept(parcel);
    } else {
      links.send(worker, parcel);
    }
  }

  private void receive(Parcel parcel) {
    try {
      if (parcel.isLetter()) {
        cycles().receive(parcel);
      } else {
        inbox.accept(parcel);
      }
    } catch (RuntimeException | Error e) {
      alarm.raise(e);
    }
  }

  /** Stops taking candidates, and deletes the job's files. */
  @Override
  public void close() {
    links.close();
    crew.close();
    if (archive != null) {
      archive.close();
    }
    try (storage;
        cycles) {
      inbox.drop();
      previous.drop(stash);
      frontier.drop(stash);
    }
  }

  /** One command's walk over a frontier. */
  private final class Pass {
    private final Frontier level;
    private final Claims stretches;
    private final int depth;
    private final Expander.Task task;
    private final boolean haltsOnFailure;
    private final long startNanos = System.nanoTime();
    private final AtomicBoolean halted = new AtomicBoolean();
    private final Tally tally = new Tally(shards.workers());

    Pass(Frontier level, Claims stretches, int depth, Expander.Task task, boolean haltsOnFailure) {
      this.level = level;
      this.stretches = stretches;
      this.depth = depth;
      this.task = task;
      this.haltsOnFailure = haltsOnFailure;
    }

    /** Takes stretches for about the given time, of a level that has at most so many states. */
    Tally run(long sliceNanos, long states) {
      if (states > 0) {
        crew.run(1, thread -> work(thread, Math.min(sliceNanos, ALONE_NANOS)));
      }
      if (tally.taken() < states && !halted.get()) {
        crew.run(states - tally.taken(), thread -> work(thread, sliceNanos));
      }
      return tally;
    }

    private void work(int thread, long limitNanos) {
      Claims.Stretch stretch = stretches.claim(thread);
      if (stretch == null) {
        return;
      }
      Expander expander = seats[thread].expander();
      while (stretch != null) {
        alarm.check();
        if (!expander.visit(level, stretch, depth, task) && haltsOnFailure) {
          halted.set(true);
        }
        // After a restore, the first stretches may hold only states that were taken before it.
        boolean isLate = expander.hasTaken() && System.nanoTime() - startNanos >= limitNanos;
        boolean stops = halted.get() || isLate;
        stretch = stops ? null : stretches.claim(thread);
      }
      expander.flush();
      tally.add(expander.takeTally());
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
        expander = new Expander(model, shards, budget, buffer, Search.this::deliver, edges);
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
