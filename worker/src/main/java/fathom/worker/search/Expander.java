package fathom.worker.search;

import fathom.model.Coverage;
import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.protocol.control.ShardMap;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.FrontierPartition;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.liveness.edges.EdgeWriter;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.CoarseClock;
import fathom.worker.resource.MemoryBudget;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One thread's expansion: it takes states from a frontier and routes their successors. */
final class Expander implements Explorer.Sink {
  private static final long SEED_CHECKS_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Explorer explorer;
  private final boolean keepsGoing;
  private final int workers;
  private final RecentCache recent;
  private final CandidateRouter router;
  private final IoBuffer buffer;
  private final @Nullable EdgeWriter edges;
  private ExpansionCounts counts;
  private @Nullable Block openBlock;
  private long current;

  /** What is done with each state. */
  enum Task {
    CHECK,
    /** Checks and expands, and sends the successors to their owners. */
    EXPAND_AND_SEND,
    /** Checks and expands, retains the successors, and sends their owners references. */
    EXPAND_AND_RETAIN,
    DIAGNOSE
  }

  /**
   * How a search treats its rules.
   *
   * @param keepsGoing whether a state that breaks an invariant is expanded
   * @param dropped those that are known to be broken, and need no more checking
   */
  record Rules(boolean keepsGoing, Set<String> dropped) {}

  /** Makes an expander, which has a writer for its edges only if the model has liveness. */
  Expander(
      Model model,
      Rules rules,
      ShardMap shards,
      MemoryBudget budget,
      IoBuffer buffer,
      RetainedStates retained,
      CandidateRouter.Delivery delivery,
      @Nullable EdgeWriter edges) {
    this.edges = edges;
    workers = shards.workers();
    this.buffer = buffer;
    explorer = model.newExplorer(budget.explorerBytes(), rules.dropped());
    keepsGoing = rules.keepsGoing();
    recent = new RecentCache(budget.cacheBytes(), model.isReduced());
    counts = new ExpansionCounts(workers);
    int width = model.isReduced() ? FingerprintRecords.RANKED : FingerprintRecords.PLAIN;
    long shareBytes = budget.batchBytes() / (workers > 1 && edges == null ? 3 : 1);
    router = new CandidateRouter(explorer, width, shareBytes, shards, retained, delivery);
  }

  /**
   * Routes the initial states, and says whether it has got through them. No checkpoint can be taken
   * meanwhile, so if this takes long, it stops checking invariants. The expansion of depth 1 checks
   * them in any case.
   *
   * @param mayGiveUp whether to stop if they are worth dividing
   */
  boolean seed(CoarseClock clock, boolean mayGiveUp) {
    long startNanos = System.nanoTime();
    BooleanSupplier isLate = () -> clock.nanos() - startNanos >= SEED_CHECKS_NANOS;
    Explorer.Sink sink = seeder(() -> isLate.getAsBoolean() && !counts.hasWitnesses());
    OptionalLong generated =
        mayGiveUp ? explorer.fewInitialStates(sink) : OptionalLong.of(explorer.initialStates(sink));
    counts.count(0, generated.orElse(0), true);
    if (generated.isPresent() && isLate.getAsBoolean() && counts.hasWitnesses()) {
      // The search ends here, and its verdict must not depend on how far the checks got.
      counts.note(explorer.takeCoverage());
      diagnoseInitialStates();
    }
    return generated.isPresent();
  }

  /** Routes some pieces of the initial states, and returns the digest of how they were cut. */
  long seedShare(LongPredicate wantsPiece) {
    Explorer.InitialShare share = explorer.shareOfInitialStates(seeder(() -> true), wantsPiece);
    counts.count(0, share.generated(), true);
    return share.division();
  }

  private Explorer.Sink seeder(BooleanSupplier defers) {
    router.prepare(1, 0, false);
    current = 0;
    return new Explorer.Sink() {
      @Override
      public void state(long high, int low, long rank) {
        Expander.this.state(high, low, rank);
        Expander.this.makeRoom();
      }

      @Override
      public void finding(Finding finding) {
        Expander.this.finding(finding);
      }

      @Override
      public boolean defersInvariants() {
        return defers.getAsBoolean();
      }
    };
  }

  /** Checks the initial states against every rule, and routes none. */
  void diagnoseInitialStates() {
    explorer.initialStates(
        new Explorer.Sink() {
          @Override
          public void state(long high, int low, long rank) {
            Expander.this.makeRoom();
          }

          @Override
          public void finding(Finding finding) {
            counts.witness(finding, 0);
          }
        });
    // Their coverage was already counted when they were seeded.
    explorer.takeCoverage();
  }

  /**
   * Processes the live states of a range: at least one, and then until {@code isLate}. Returns what
   * is left of the range, or null if nothing is.
   */
  FrontierPartition.@Nullable RowRange visit(
      FrontierPartition.RowRange range, int depth, Task task, BooleanSupplier isLate) {
    Frontier frontier = range.level();
    Block block = range.block();
    long end = range.to();
    long row = frontier.nextLive(range.from(), end);
    if (row < end && block != openBlock) {
      open(block);
    }
    router.prepare(depth + 1, range.place(), task == Task.EXPAND_AND_RETAIN);
    boolean expands = task == Task.EXPAND_AND_SEND || task == Task.EXPAND_AND_RETAIN;
    long taken = 0;
    long generated = 0;
    boolean held = true;
    for (;
        row < end && (taken == 0 || !isLate.getAsBoolean());
        row = frontier.nextLive(row + 1, end)) {
      explorer.select((int) (row - block.firstRow()), depth);
      current = explorer.fingerprint();
      if (task == Task.DIAGNOSE) {
        explorer.diagnose(this);
      } else {
        boolean holds = explorer.holds();
        held &= holds;
        if (expands && (holds || keepsGoing)) {
          generated += explorer.expand(this);
        }
      }
      if (edges != null && expands) {
        edges.endState(current, depth);
      }
      taken++;
      makeRoom();
    }
    counts.count(taken, generated, held);
    return row < end ? range.startingAt(row) : null;
  }

  private void open(Block block) {
    int states = explorer.open(block.content().read(buffer));
    if (states != block.rows()) {
      throw new IllegalStateException("a block of " + block.rows() + " states holds " + states);
    }
    openBlock = block;
  }

  @Override
  public void makeRoom() {
    if (explorer.isFull()) {
      reset();
    }
  }

  /** Empties the explorer's tables. */
  void reset() {
    flush();
    explorer.reset();
  }

  @Override
  public void state(long high, int low, long rank) {
    if (!recent.isRepeat(high, low, rank)) {
      router.add(high, low, current, rank);
    }
  }

  @Override
  public void edge(long high, int low, long[] label) {
    Objects.requireNonNull(edges).edge(high, low, label);
  }

  @Override
  public void expect(long high) {
    recent.prefetch(high);
  }

  @Override
  public void finding(Finding finding) {
    counts.witness(finding, current);
  }

  /** Sends every partial batch. */
  void flush() {
    router.flush();
  }

  /** Returns the coverage so far, which {@link #takeCounts} then leaves out. */
  Coverage takeCoverage() {
    return explorer.takeCoverage();
  }

  /** What it has counted since {@link #takeCounts}. */
  ExpansionCounts counts() {
    return counts;
  }

  /** Returns what was counted since the last call. */
  ExpansionCounts takeCounts() {
    ExpansionCounts taken = counts;
    taken.note(explorer.takeCoverage().with(explorer.takeProfile()));
    taken.countSent(router.takeSent());
    counts = new ExpansionCounts(workers);
    return taken;
  }
}
