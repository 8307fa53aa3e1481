package fathom.worker.search;

import fathom.model.Model;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.storage.Store;
import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.checkpoint.KeptShare;
import fathom.worker.checkpoint.Levels;
import fathom.worker.checkpoint.WorkerCheckpointer;
import fathom.worker.checkpoint.WorkerShare;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.FrontierPartition;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.liveness.edges.EdgeWriter;
import fathom.worker.liveness.edges.GraphRecorder;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.CoarseClock;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.SearchThreads;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part of a breadth-first search, in one epoch. Each level has two steps: {@link
 * #deduplicate} turns the candidates into a frontier, and {@link #expand} turns that frontier into
 * the next level's candidates.
 */
public final class SearchWorker {
  // How many candidates are worth one more thread in deduplication.
  private static final int CANDIDATES_PER_THREAD = 2048;
  private static final int SPILLED_CANDIDATES_PER_THREAD = 8;

  /** Keeps one command short, so that a stop is noticed during a long trace. */
  private static final int MAX_ANCESTORS = 1024;

  private final Model model;
  private final ShardMap shards;

  private final int self;
  private final int maxDepth;
  private final int recordWidth;
  private final MemoryBudget budget;
  private final FailureLatch failures;
  private final OwnedShards owned;
  private final LevelStorage storage;
  private final PagePool.Local pool;
  private final CandidateInbox inbox;
  private final RetainedStates retained;
  private final PendingStates pending;
  private final SearchThreads threadPool;
  private final FrontierPass.Context context;
  private final RebalanceSender rebalancer;
  private final NarrowLevels narrowLevels;
  private final ThreadTools[] perThread;
  private final GraphRecorder graph;
  private final WorkerCheckpointer checkpointer;
  private final Exchange.Links links;

  private Frontier previous = new Frontier(List.of(), 0);
  private Frontier frontier = previous;

  /** The frontier, less the states that were expanded before the checkpoint that it came from. */
  private Frontier untaken = frontier;

  private boolean hasBegun;

  private Expander.Rules rules;
  private int frontierDepth;

  private long visitedStates;

  /** Takes ownership of {@code graph}, and of what is kept from the last epoch, if anything. */
  public SearchWorker(
      Command.Load load,
      Model model,
      MemoryBudget budget,
      GraphRecorder graph,
      @Nullable KeptShare kept,
      WorkDirectory directory,
      Exchange exchange,
      Function<String, Store> stores,
      FailureLatch failures) {

    this.model = model;
    this.budget = budget;
    this.graph = graph;
    this.failures = failures;
    shards = load.shards();
    self = load.worker();
    maxDepth = load.job().maxDepth();
    rules = new Expander.Rules(load.job().sources().requests().keepGoing() != null, Set.of());
    recordWidth = model.isReduced() ? FingerprintRecords.RANKED : FingerprintRecords.PLAIN;
    owned = new OwnedShards(shards, self);
    storage =
        kept == null ? new LevelStorage(budget, directory, owned) : kept.storage().reassign(owned);
    pool = storage.newLocalPool();
    inbox = new CandidateInbox(storage, owned, recordWidth, shards.workers());
    retained = new RetainedStates(self, storage);
    pending = new PendingStates(budget.threads(), storage);
    threadPool = new SearchThreads(budget.threads(), failures);
    perThread = new ThreadTools[budget.threads()];
    for (int thread = 0; thread < perThread.length; thread++) {
      perThread[thread] = new ThreadTools();
    }
    context =
        new FrontierPass.Context(
            threadPool,
            thread -> perThread[thread].expander(),
            shards.workers(),
            failures,
            new CoarseClock());
    rebalancer =
        new RebalanceSender(self, shards.workers(), threadPool, this::buffer, this::deliver);
    narrowLevels = new NarrowLevels(context, storage, owned, inbox, budget.sortBytes());
    checkpointer =
        new WorkerCheckpointer(
            site ->
                new CheckpointFiles(
                    stores.apply(site.location()), site, load.epoch(), self, directory),
            new WorkerShare(storage, owned, inbox, retained, graph),
            kept == null ? null : kept.levels(),
            threadPool,
            this::buffer);
    links =
        exchange.join(
            new Exchange.Peers(
                load.epoch(), shards.addresses(), budget.exchangeBytes(), this::receive, failures));
  }

  public Exchange.Links links() {
    return links;
  }

  public SearchThreads threads() {
    return threadPool;
  }

  /**
   * Carries out a command. The status is taken afterwards, so that it has what the spec printed.
   */
  public Report answer(Command command, Supplier<WorkerStatus> status) {
    long startNanos = threadPool.nanos(0);
    if (!hasBegun && !(command instanceof Command.Restore)) {
      checkpointer.dropKept();
    }
    hasBegun = true;
    if (command instanceof Command.Expand expand) {
      return expanded(expand(expand), startNanos, status.get());
    } else if (command instanceof Command.Deduplicate deduplicate) {
      return deduplicate(deduplicate, status);
    } else if (command instanceof Command.PromoteRetained promote) {
      promoteRetained(promote);
      return new Report.Promoted(status.get(), pending.states());
    } else if (command instanceof Command.Rebalance rebalance) {
      long[] sent = rebalance(rebalance);
      return new Report.Rebalanced(status.get(), sent);
    } else if (command instanceof Command.Drain drain) {
      long received = inbox.await(drain.expected(), failures);
      return new Report.Drained(status.get(), received);
    } else if (command instanceof Command.Seed seed) {
      SeedPass pass = SeedPass.run(context, self, seed.scope());
      links.flush();
      Report.Expanded routed = expanded(pass.counts(), startNanos, WorkerStatus.of(seed.epoch()));
      return new Report.Seeded(status.get(), routed, pass.isComplete(), pass.division());
    } else if (command instanceof Command.Diagnose diagnose) {
      ExpansionCounts found = diagnose(diagnose.depth());
      return new Report.Diagnosed(status.get(), found.witnesses());
    } else if (command instanceof Command.DropRules drop) {
      rules = new Expander.Rules(true, Set.copyOf(drop.rules()));
      Arrays.stream(perThread).forEach(tools -> tools.expander = null);
      return new Report.Done(status.get());
    } else if (command instanceof Command.FindParents find) {
      int most = Math.min(find.depth() - 1, MAX_ANCESTORS);
      List<long[]> ancestors = find.states().stream().map(s -> ancestorsOf(s, most)).toList();
      return new Report.Parents(status.get(), ancestors);
    } else if (command instanceof Command.Save save) {
      Sections sections = save(save.site(), save.depth());
      return new Report.Saved(status.get(), sections);
    } else if (command instanceof Command.Sync sync) {
      boolean isDurable = checkpointer.sync(sync.waitMillis());
      return new Report.Synced(status.get(), isDurable);
    } else if (command instanceof Command.Restore restore) {
      return restore(restore, status);
    }
    throw new WorkerFault("the worker does not know " + command.getClass().getSimpleName());
  }

  private Report.Expanded expanded(ExpansionCounts counts, long startNanos, WorkerStatus status) {
    return new Report.Expanded(
        status,
        counts.generated(),
        counts.sent(),
        pending.states(),
        threadPool.nanos(0) - startNanos,
        !counts.invariantsHeld(),
        counts.witnesses(),
        counts.coverage());
  }

  /** Waits for a level's candidates, and finds the new states among them. */
  private Report deduplicate(Command.Deduplicate command, Supplier<WorkerStatus> status) {
    long received = inbox.await(command.expected(), failures);
    Frontier level = seal(command.depth());
    if (command.areRetained()) {
      long[] answered = deduplicateRefs(level);
      return new Report.Deduplicated(
          status.get(), received, Arrays.stream(answered).sum(), answered);
    }
    advanceTo(level);
    storage.leaveRoomFor(level.rows(), level.bytes());
    pending.start(level, deduplicateShards(level));
    return new Report.Deduplicated(status.get(), received, pending.states(), new long[0]);
  }

  /**
   * Deduplicates candidates whose senders retain them, and returns how many of each sender's are
   * new.
   */
  private long[] deduplicateRefs(Frontier refs) {
    try {
      advanceTo(retained.seal());
      storage.leaveRoomFor(refs.rows(), frontier.bytes());
      long fresh = deduplicateShards(refs);
      long[] answered = rebalancer.answer(refs, frontierDepth);
      links.flush();
      if (Arrays.stream(answered).sum() != fresh) {
        throw new IllegalStateException("the answers do not name all " + fresh + " new states");
      }
      return answered;
    } finally {
      refs.drop(pool);
    }
  }

  private Frontier seal(int depth) {
    catchUp(depth - 1);
    requireDepth(depth == inbox.depth(), depth);
    return inbox.spools().seal();
  }

  /** Makes a frontier of the retained states that their owners found to be new. */
  private void promoteRetained(Command.PromoteRetained command) {
    requireDepth(command.depth() == frontierDepth, command.depth());
    retained.promote(frontier, command.expected(), failures, threadPool, this::buffer);
    pending.start(frontier, frontier.states());
  }

  /** Sends other workers about the requested numbers of states, and returns how many each got. */
  private long[] rebalance(Command.Rebalance command) {
    requireDepth(command.depth() == frontierDepth, command.depth());
    long[] given = rebalancer.giveAway(pending, command.states(), frontierDepth);
    links.flush();
    return given;
  }

  private void advanceTo(Frontier next) {
    previous.drop(pool);
    previous = frontier;
    frontier = next;
    untaken = next;
    pending.start(next, 0);
    frontierDepth++;
  }

  /**
   * Skips the levels up to a depth. The coordinator sends no command for a level in which this
   * worker has no candidates.
   */
  private void catchUp(int depth) {
    inbox.skipTo(depth + 1);
    frontierDepth = Math.max(frontierDepth, depth - 2);
    while (frontierDepth < depth) {
      requireDepth(pending.states() == 0, depth);
      advanceTo(new Frontier(List.of(), 0));
    }
  }

  private long deduplicateShards(Frontier level) {
    List<Candidates> lists = inbox.candidatesBySender();
    BitSet touched = new BitSet();
    for (Candidates list : lists) {
      touched.or(list.touched());
    }
    int[] queue = touched.stream().toArray();
    AtomicLong fresh = new AtomicLong();
    int threadLoad =
        storage.visited().hasSpilled() ? SPILLED_CANDIDATES_PER_THREAD : CANDIDATES_PER_THREAD;
    threadPool.share(
        queue.length,
        (int) (level.rows() / threadLoad),
        (thread, i) ->
            fresh.addAndGet(perThread[thread].deduplicator().deduplicate(queue[i], lists, level)));
    storage.visited().commit();
    visitedStates += fresh.get();
    storage.afterDeduplication(visitedStates);
    inbox.advance();
    return fresh.get();
  }

  private ExpansionCounts expand(Command.Expand command) {
    int depth = command.depth();
    if (command.stolen() > 0) {
      catchUp(depth);
      pending.awaitStolen(command.stolen(), failures);
    }
    requireDepth(depth == frontierDepth, depth);
    Expander.Task expansion =
        command.retains() ? Expander.Task.EXPAND_AND_RETAIN : Expander.Task.EXPAND_AND_SEND;
    Expander.Task task = depth < maxDepth ? expansion : Expander.Task.CHECK;
    FrontierPass pass =
        new FrontierPass(
            context, pending::claim, pending::giveBack, depth, task, command.haltsOnFailure());
    ExpansionCounts counts =
        pass.run(TimeUnit.MILLISECONDS.toNanos(command.sliceMillis()), pending.states());
    pending.finish(counts.taken());
    narrowLevels.addBegun(counts);
    links.flush();
    return counts;
  }

  /** Goes through the narrow levels, if any, from a frontier that is to be expanded next. */
  public @Nullable NarrowPass passNarrowLevels(long mostStates, long endNanos) {
    if (!NarrowLevels.isNarrow(frontier) || frontierDepth >= maxDepth) {
      return null;
    }
    var limits = new NarrowLevels.Limits(maxDepth - 1, mostStates, endNanos);
    NarrowLevels.End end = narrowLevels.pass(frontier, frontierDepth, limits);
    int depth = frontierDepth + end.pass().levels().size();
    end.lastLevels().forEach(this::advanceTo);
    frontierDepth = depth;
    inbox.skipTo(depth + 1);
    visitedStates += end.pass().added();
    storage.afterDeduplication(visitedStates);
    pending.start(end.untaken(), end.untaken().states());
    return end.pass();
  }

  private ExpansionCounts diagnose(int depth) {
    if (depth == 0) {
      perThread[0].expander().diagnoseInitialStates();
      return perThread[0].expander().takeCounts();
    }
    catchUp(depth);
    requireDepth(depth == frontierDepth || depth == frontierDepth - 1, depth);
    Frontier level = depth == frontierDepth ? frontier : previous;
    FrontierPartition all = new FrontierPartition(level, perThread.length, false);
    return new FrontierPass(
            context, all::claim, all::giveBack, depth, Expander.Task.DIAGNOSE, false)
        .run(Long.MAX_VALUE, level.rows());
  }

  /** Writes what the store lacks, and returns all the parts of this worker's state. */
  private Sections save(CheckpointLocation site, int depth) {
    catchUp(depth);
    // The last depth is only checked, and a deeper run must still expand all of it.
    boolean isLast = frontierDepth >= maxDepth;
    var levels =
        new Levels(frontierDepth, previous, frontier, isLast ? untaken : pending.ownRest());
    return checkpointer.save(site, levels, isLast ? List.of() : pending.stolenRests());
  }

  private Report restore(Command.Restore command, Supplier<WorkerStatus> status) {
    requireDepth(inbox.depth() == 1, command.depth());
    catchUp(command.depth());
    var restored = checkpointer.restore(command.site(), command.sections(), command.depth());
    visitedStates = storage.visited().states();
    previous = restored.levels().previous();
    frontier = restored.levels().frontier();
    untaken = restored.levels().untaken();
    pending.start(untaken, untaken.states());
    checkpointer.dropKept();
    long received = inbox.await(0, failures);
    return new Report.Restored(
        status.get(),
        visitedStates,
        pending.states(),
        received,
        retained.rows(),
        restored.keptStates(),
        restored.readBytes());
  }

  /** At most so many ancestors, up to and including the first that another worker owns. */
  private long[] ancestorsOf(long state, int most) {
    LongStream.Builder ancestors = LongStream.builder();
    for (int i = 0; i < most && shards.ownerOf(state) == self; i++) {
      state = parentOf(state);
      ancestors.add(state);
    }
    return ancestors.build().toArray();
  }

  private long parentOf(long high) {
    return storage
        .visited()
        .parentOf(owned.indexOf(high), high)
        .orElseThrow(() -> new WorkerFault("a state of the trace is not in the visited set"));
  }

  private IoBuffer buffer(int thread) {
    return perThread[thread].buffer;
  }

  private void requireDepth(boolean fits, int depth) {
    if (!fits) {
      throw new WorkerFault("a command for depth " + depth + " came at depth " + frontierDepth);
    }
  }

  private void deliver(int worker, PeerMessage message) {
    failures.check();
    if (worker != self) {
      links.send(worker, message);
    } else if (!narrowLevels.holds(message)) {
      accept(message);
    }
  }

  private void receive(PeerMessage message) {
    try {
      accept(message);
    } catch (RuntimeException | Error e) {
      failures.raise(e);
    }
  }

  private void accept(PeerMessage message) {
    switch (message.kind()) {
      case STATES, STATE_REFS -> inbox.accept(message);
      case ANSWER -> retained.accept(message);
      case STOLEN_WORK -> pending.accept(message);
      case SUPERSTEP -> graph.receive(message);
    }
  }

  /** Stops taking candidates, and returns what the next epoch may use. The rest is deleted. */
  public @Nullable KeptShare end() {
    links.close();
    threadPool.close();
    context.clock().close();
    pending.drop();
    return checkpointer.handOver(new Levels(frontierDepth, previous, frontier, untaken));
  }

  /** One thread's tools, made on that thread when it first needs them. */
  private final class ThreadTools {
    private final IoBuffer buffer = storage.newBuffer();
    private @Nullable EdgeWriter edges;
    private @Nullable Expander expander;
    private @Nullable Deduplicator deduplicator;

    Expander expander() {
      if (expander == null) {
        edges = edges == null ? graph.newWriter() : edges;
        expander =
            new Expander(
                model, rules, shards, budget, buffer, retained, SearchWorker.this::deliver, edges);
      }
      return expander;
    }

    Deduplicator deduplicator() {
      if (deduplicator == null) {
        deduplicator = new Deduplicator(storage, owned, recordWidth, budget.sortBytes(), buffer);
      }
      return deduplicator;
    }
  }
}
