package fathom.worker.search;

import fathom.model.Coverage;
import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.FrontierPartition;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import fathom.worker.resource.CoarseClock;
import fathom.worker.visited.BufferedAdditions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job's only worker through levels of a few states each, on one thread. Spools, candidate
 * lists, counts and a run for each level would cost many times what such a level's states do.
 *
 * <p>A level's successors are held back as one batch, which becomes the next frontier. The first
 * level that is wide, slow, empty or has a finding is left to the usual path.
 */
final class NarrowLevels {
  private static final int MOST_CANDIDATES = 64;
  private static final int MANY_LEVELS = 1 << 14;

  /** A larger batch goes to a spool, which can spill it. */
  private static final int MOST_BYTES = 64 << 10;

  private final FrontierPass.Context context;
  private final BufferedAdditions visited;
  private final CandidateInbox inbox;
  private final CoarseClock clock;
  private final RecordSorter sorter = new RecordSorter();
  private final FingerprintRecords candidates;
  private final FingerprintRecords fresh;
  private final BooleanSupplier isSlow = this::isSlow;

  private byte @Nullable [] heldBlock;
  private boolean isHolding;
  private long levelStartNanos;
  private int depth;

  /** The counts of the level at which a pass has ended. */
  private @Nullable ExpansionCounts begun;

  /**
   * Where a pass has ended. The successors of the states that it has expanded last are in the
   * inbox.
   *
   * @param lastLevels the last two frontiers that it has made, or as many as there are
   * @param untaken a view of the last level's states that are still to be expanded
   */
  record End(NarrowPass pass, List<Frontier> lastLevels, Frontier untaken) {}

  /** The limits of a pass: the last depth that it may expand, its new states, and its time. */
  record Limits(int depth, long states, long endNanos) {}

  NarrowLevels(
      FrontierPass.Context context,
      LevelStorage storage,
      OwnedShards owned,
      CandidateInbox inbox,
      long budgetBytes) {
    this.context = context;
    this.inbox = inbox;
    visited =
        new BufferedAdditions(
            storage.visited(), storage.newLocalPool(), owned::indexOf, budgetBytes);
    clock = context.clock();
    candidates = new FingerprintRecords(inbox.recordWidth());
    fresh = new FingerprintRecords(inbox.recordWidth());
  }

  static boolean isNarrow(Frontier level) {
    return level.blocks().size() == 1 && level.rows() <= MOST_CANDIDATES;
  }

  /** Expands a narrow frontier of which no state is taken yet, and as many more as it may. */
  End pass(Frontier first, int firstDepth, Limits limits) {
    Expander expander = context.expanders().apply(0);
    List<Long> passed = new ArrayList<>();
    Frontier previous = first;
    Frontier level = first;
    long states = first.states();
    long room = Math.min(limits.states(), visited.capacity());
    long generated = 0;
    long sent = 0;
    Coverage coverage = Coverage.NONE;
    FrontierPartition.RowRange rest;
    for (depth = firstDepth; ; depth++) {
      rest = expand(expander, level);
      ExpansionCounts counts = expander.counts();
      boolean goesOn =
          rest == null
              && counts.invariantsHeld()
              && !counts.hasWitnesses()
              && candidates.size() <= room
              && depth < limits.depth()
              && clock.nanos() - limits.endNanos() < 0;
      Frontier next = goesOn ? nextLevel() : null;
      if (next == null) {
        break;
      }
      passed.add(states);
      generated = counts.generated();
      // The coordinator drops the coverage of a level that fails, so it must be kept apart.
      coverage = coverage.plus(expander.takeCoverage());
      sent += next.rows();
      states = fresh.size();
      room -= states;
      previous = level;
      level = next;
    }
    release();
    if (passed.size() >= MANY_LEVELS) {
      // In a deep space most values are never seen again, and would only fill the caches.
      expander.reset();
    }
    begun = expander.takeCounts();
    begun.deduct(generated, sent);
    return new End(
        new NarrowPass(passed, generated, coverage, visited.commit(), states, level.rows()),
        Stream.of(previous, level).filter(made -> made != first).toList(),
        untaken(level, rest));
  }

  /** Adds what the latest pass has done of its last level to the counts of that level's slice. */
  void addBegun(ExpansionCounts slice) {
    if (begun != null) {
      slice.add(begun);
      begun = null;
    }
  }

  /** Returns the rest of the level, if it is slow enough to be worth more threads. */
  private FrontierPartition.@Nullable RowRange expand(Expander expander, Frontier level) {
    context.failures().check();
    heldBlock = null;
    isHolding = true;
    levelStartNanos = clock.nanos();
    Block block = level.blocks().get(0);
    var all = new FrontierPartition.RowRange(level, block, 0, block.rows(), 0);
    FrontierPartition.RowRange rest =
        expander.visit(all, depth, Expander.Task.EXPAND_AND_SEND, isSlow);
    expander.flush();
    return rest;
  }

  private boolean isSlow() {
    return clock.nanos() != levelStartNanos;
  }

  /** Makes a frontier of the held batch, unless there is none or none of it is new. */
  private @Nullable Frontier nextLevel() {
    byte[] block = heldBlock;
    if (block == null) {
      return null;
    }
    sorter.sort(candidates, fresh);
    visited.keepNew(fresh);
    if (fresh.size() == 0) {
      return null;
    }
    Frontier next = Frontier.of(block, candidates.size());
    for (int i = 0; i < fresh.size(); i++) {
      next.mark(fresh.row(i));
    }
    return next;
  }

  /** Says whether it has taken a batch that the expander is sending to this worker. */
  boolean holds(PeerMessage batch) {
    if (!isHolding) {
      return false;
    }
    FingerprintRecords records = batch.records();
    if (heldBlock != null
        || records.size() > MOST_CANDIDATES
        || batch.block().length > MOST_BYTES) {
      release();
      return false;
    }
    heldBlock = batch.block();
    candidates.clear();
    candidates.addAll(records.data(), 0, records.size());
    return true;
  }

  private void release() {
    isHolding = false;
    if (heldBlock != null) {
      inbox.accept(new PeerMessage(PeerMessage.Kind.STATES, depth + 1, candidates, heldBlock, 0));
      heldBlock = null;
    }
  }

  private static Frontier untaken(Frontier level, FrontierPartition.@Nullable RowRange rest) {
    Frontier untaken = level.blank();
    long end = level.rows();
    long row = rest == null ? end : rest.from();
    for (; row < end; row = level.nextLive(row + 1, end)) {
      untaken.mark((int) row);
    }
    return untaken;
  }
}
