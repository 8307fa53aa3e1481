package fathom.tla.replay;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.tla.expand.StepInspector;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.step.ExplorationPlan;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of a search's findings single-threaded TLC meets first, by going through the states
 * again in its order: first in, first out, and each state's successors as the spec lists them.
 *
 * <p>It runs on one thread and in memory. Above the last level it checks no invariant, since the
 * search has done that. A state costs its fingerprint, its parent and a place in a table.
 */
public final class OrderedSearch implements Explorer.Sink, StepInspector.Listener {
  private static final int BLOCK_STATES = 1024;
  private static final int MAX_STATES = 1 << 29;

  /** Counts the old and the new arrays at the moment when they double. */
  private static final int BYTES_PER_STATE = 64;

  private final PathReplay replay;
  private final TlaExplorer explorer;
  private final Explorer.Batch batch;
  private final Set<Finding> findings;
  private final long budgetBytes;
  private final Deque<byte[]> blocks = new ArrayDeque<>();
  private long blockBytes;
  private int batched;

  /** Each state's fingerprint and its parent's index, in the order of discovery. */
  private long[] fingerprints = new long[1024];

  private int[] parents = new int[1024];

  /** Open addressing: an index plus one. */
  private int[] table = new int[2048];

  private int count;
  private int current = -1;
  private long generated;
  private @Nullable Finding found;
  private int lastWeight;
  private boolean isLast;

  /** Whether the fast path has noticed a fault at this state of the last level. */
  private boolean needsInspection;

  /** Whether the current step is the one that broke a rule, and how many were queued before it. */
  private boolean isAtFault;

  private int queued;

  public OrderedSearch(
      ExplorationPlan plan, PathReplay replay, Set<Finding> findings, long budgetBytes) {
    this.replay = replay;
    this.findings = findings;
    this.budgetBytes = budgetBytes - budgetBytes / 8;
    explorer =
        new TlaExplorer(plan, Math.min(budgetBytes / 8, 256L << 20), TlaExplorer.Mode.ORDERED);
    batch = explorer.newBatch();
  }

  /**
   * Returns null if the states do not fit, or if this order meets no violation at that depth, as
   * can happen under a symmetry or a view that is not a true one.
   *
   * @param lastDepth the depth of the states at which the findings are met; 0 for the initial ones
   */
  public @Nullable FirstFinding run(int lastDepth) {
    generated = explorer.initialStates(this);
    for (int depth = 1; depth <= lastDepth && found == null; depth++) {
      isLast = depth == lastDepth;
      seal();
      for (int left = blocks.size(); left > 0 && found == null; left--) {
        if (!fits()) {
          return null;
        }
        visit(blocks.remove(), depth);
      }
    }
    if (found == null) {
      return null;
    }
    long[] path = new long[lastDepth];
    for (int i = lastDepth - 1, state = current; i >= 0; i--, state = parents[state]) {
      path[i] = fingerprints[state];
    }
    return new FirstFinding(found, replay.run(path, found), generated, count, queued);
  }

  private boolean fits() {
    return count < MAX_STATES && (long) count * BYTES_PER_STATE + blockBytes < budgetBytes;
  }

  private void visit(byte[] block, int depth) {
    blockBytes -= block.length;
    int rows = explorer.open(block);
    for (int row = 0; row < rows && found == null; row++) {
      makeRoom();
      current++;
      explorer.select(row, depth);
      int before = count;
      needsInspection = false;
      long steps = explorer.expand(this);
      if (needsInspection) {
        removeFrom(before);
        explorer.select(row, depth);
        explorer.inspect(this);
      } else {
        generated += steps;
      }
    }
  }

  /** Removes the newest states. Each is the last of its probe sequence, so no other has to move. */
  private void removeFrom(int index) {
    for (; count > index; count--) {
      table[slot(fingerprints[count - 1])] = 0;
    }
  }

  @Override
  public void makeRoom() {
    if (explorer.isFull()) {
      seal();
      explorer.reset();
    }
  }

  private void seal() {
    if (batched > 0) {
      blocks.add(batch.seal());
      blockBytes += blocks.getLast().length;
      batched = 0;
    }
  }

  @Override
  public void state(long high, int low, long rank) {
    boolean isNew = add(high);
    if (isNew && isLast) {
      needsInspection |= !explorer.successorHolds();
    } else if (isNew) {
      batch.add();
      if (++batched == BLOCK_STATES) {
        seal();
      }
    }
    if (current < 0) {
      makeRoom();
    }
  }

  @Override
  public void state(String action, long high, int low, long rank) {
    if (found == null || isAtFault) {
      add(high);
    }
  }

  @Override
  public void finding(Finding finding) {
    if (current < 0) {
      meet(finding);
    }
    needsInspection = isLast;
  }

  @Override
  public void step(int weight) {
    isAtFault = false;
    if (found == null) {
      generated += weight;
      lastWeight = weight;
    }
  }

  @Override
  public void fault(StepInspector.Fault fault) {
    if (meet(fault.finding()) && fault.finding().stepped()) {
      // TLC stops at the first of the ways in which it would generate this step.
      generated -= lastWeight - 1;
      isAtFault = true;
    }
  }

  private boolean meet(Finding finding) {
    if (found != null || !findings.contains(finding)) {
      return false;
    }
    found = finding;
    queued = count - current - 1;
    return true;
  }

  /** Returns whether the state is new. */
  private boolean add(long high) {
    int at = slot(high);
    if (table[at] != 0) {
      return false;
    }
    fingerprints[count] = high;
    parents[count] = current;
    table[at] = ++count;
    if (count == fingerprints.length) {
      fingerprints = Arrays.copyOf(fingerprints, 2 * count);
      parents = Arrays.copyOf(parents, 2 * count);
      table = new int[(int) Math.min(1 << 30, 4L * count)];
      for (int i = 0; i < count; i++) {
        table[slot(fingerprints[i])] = i + 1;
      }
    }
    return true;
  }

  private int slot(long high) {
    int at = (int) high & (table.length - 1);
    while (table[at] != 0 && fingerprints[table[at] - 1] != high) {
      at = (at + 1) & (table.length - 1);
    }
    return at;
  }
}
