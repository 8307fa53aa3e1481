package fathom.tla.reduce;

import fathom.tla.state.SlotTable;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Hashes;
import fathom.tla.value.symmetry.PermutedHashes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives a state the least fingerprint of all its permutations. No permuted state is built: each id
 * keeps its term under each permutation, and a step adds up the differences.
 */
final class SymmetryReduction extends Reduction {
  private final PermutedHashes hashes;

  /** For each permutation, where each slot goes. */
  private final int[][] slots;

  /** For each id, the two halves of its term under each permutation. */
  private long[] @Nullable [] terms = new long[0][];

  private final long[] stateSums;
  private final long[] stepSums;

  /** The ids that {@link #stateSums} adds up. Neighbours in the frontier share most of theirs. */
  private final int[] summed;

  SymmetryReduction(StateCursor cursor, ExplorationPlan plan) {
    super(cursor);
    hashes = new PermutedHashes(plan.symmetry());
    slots = plan.symmetry().stream().map(plan.layout()::slotsUnder).toArray(int[][]::new);
    stateSums = new long[2 * slots.length];
    stepSums = new long[2 * slots.length];
    summed = new int[cursor.slots];
  }

  @Override
  public void ofState() {
    for (int slot = 0; slot < summed.length; slot++) {
      replace(stateSums, summed[slot], cursor.ids[slot]);
      summed[slot] = cursor.ids[slot];
    }
    takeLeast(stateSums);
  }

  @Override
  public void ofStep(int[] steps, int at) {
    System.arraycopy(stateSums, 0, stepSums, 0, stepSums.length);
    for (int i = at + StateCursor.CHANGES, end = StateCursor.end(steps, at); i < end; i++) {
      replace(stepSums, summed[cursor.table.slot(steps[i])], steps[i]);
    }
    takeLeast(stepSums);
  }

  private void replace(long[] sums, int oldId, int newId) {
    if (oldId != newId) {
      long[] removed = termsOf(oldId);
      long[] added = termsOf(newId);
      for (int i = 0; i < sums.length; i++) {
        sums[i] += added[i] - removed[i];
      }
    }
  }

  private void takeLeast(long[] sums) {
    int least = 0;
    for (int i = 2; i < sums.length; i += 2) {
      if (sums[i] < sums[least] || (sums[i] == sums[least] && sums[i + 1] < sums[least + 1])) {
        least = i;
      }
    }
    // The least of many hashes is small, and would crowd into few shards.
    low = (int) sums[least + 1];
    high = Hashes.highTerm(low, sums[least]);
  }

  private long[] termsOf(int id) {
    if (id >= terms.length) {
      terms = Arrays.copyOf(terms, 2 * id + 64);
    }
    if (terms[id] == null) {
      terms[id] = id == 0 ? new long[stateSums.length] : compute(id);
    }
    return terms[id];
  }

  private long[] compute(int id) {
    int slot = cursor.table.slot(id);
    long[] result = hashes.of(cursor.table.value(id)).clone();
    for (int p = 0; p < slots.length; p++) {
      result[2 * p] = SlotTable.highTerm(slots[p][slot], result[2 * p]);
      result[2 * p + 1] = SlotTable.lowTerm(slots[p][slot], result[2 * p + 1]);
    }
    return result;
  }

  @Override
  public long tableBytes() {
    return super.tableBytes() + cursor.table.size() * (24 + 8L * stateSums.length);
  }

  @Override
  public void clearTables() {
    super.clearTables();
    Arrays.fill(terms, null);
    Arrays.fill(stateSums, 0);
    Arrays.fill(summed, 0);
  }
}
