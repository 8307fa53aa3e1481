package fathom.worker.visited;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import fathom.worker.resource.PagePool;
import java.util.Arrays;
import java.util.function.LongToIntFunction;

/**
 * Adds the states of many small levels to a {@link VisitedSet} as one run for each shard. They wait
 * in a hash table until {@link #commit}, and nothing else may use the set meanwhile.
 */
public final class BufferedAdditions {
  /** A state's record in the list, in the sorted copy and in a shard's, and its table slots. */
  private static final int STATE_BYTES = 112;

  private static final int MOST_STATES = 1 << 16;

  private final VisitedSet visited;
  private final MergeBuffers buffers;
  private final LongToIntFunction shardOf;
  private final int capacity;
  private final FingerprintRecords added = new FingerprintRecords(FingerprintRecords.PLAIN);
  private final FingerprintRecords probe = new FingerprintRecords(FingerprintRecords.PLAIN);

  /** Open addressing, at most half full. A slot has a record's index plus one, or else zero. */
  private int[] slots = new int[256];

  /**
   * Makes an empty buffer.
   *
   * @param shardOf gives the index of a fingerprint's shard, from its high part
   */
  public BufferedAdditions(
      VisitedSet visited, PagePool.Local pool, LongToIntFunction shardOf, long budgetBytes) {
    this.visited = visited;
    buffers = visited.newBuffers(pool);
    this.shardOf = shardOf;
    capacity = (int) Math.min(MOST_STATES, budgetBytes / STATE_BYTES);
  }

  /** How many states the budget allows between two commits. */
  public int capacity() {
    return capacity;
  }

  /** Removes the visited states from distinct candidates, and marks the rest as visited. */
  public void keepNew(FingerprintRecords candidates) {
    long[] data = candidates.data();
    int width = candidates.width();
    int kept = 0;
    for (int i = 0; i < candidates.size(); i++) {
      if (add(candidates.high(i), candidates.low(i), candidates.parent(i))) {
        System.arraycopy(data, i * width, data, kept++ * width, width);
      }
    }
    candidates.resize(kept);
  }

  private boolean add(long high, int low, long parent) {
    int slot = find(high, low);
    if (slots[slot] != 0) {
      return false;
    }
    probe.clear();
    probe.add(high, low, 0, parent, 0);
    visited.subtract(shardOf.applyAsInt(high), probe, buffers);
    if (probe.size() == 0) {
      return false;
    }
    added.add(high, low, 0, parent, 0);
    slots[slot] = added.size();
    if (added.size() * 2 > slots.length) {
      grow();
    }
    return true;
  }

  /** Returns the slot that holds a fingerprint, or else the free one where it belongs. */
  private int find(long high, int low) {
    int mask = slots.length - 1;
    int slot = ((int) high + low) & mask;
    while (slots[slot] != 0
        && (added.high(slots[slot] - 1) != high || added.low(slots[slot] - 1) != low)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    slots = new int[slots.length * 2];
    for (int i = 0; i < added.size(); i++) {
      slots[find(added.high(i), added.low(i))] = i + 1;
    }
  }

  /** Moves the states to the set, which is then ready for any use, and returns their number. */
  public int commit() {
    if (added.size() == 0) {
      return 0;
    }
    var sorted = new FingerprintRecords(FingerprintRecords.PLAIN);
    new RecordSorter().sort(added, sorted);
    for (int from = 0; from < sorted.size(); ) {
      int shard = shardOf.applyAsInt(sorted.high(from));
      int to = from + 1;
      while (to < sorted.size() && shardOf.applyAsInt(sorted.high(to)) == shard) {
        to++;
      }
      probe.clear();
      probe.addAll(sorted.data(), from, to - from);
      VisitedSet.Addition addition = visited.add(shard, buffers);
      addition.append(probe);
      addition.finish();
      from = to;
    }
    visited.commit();
    added.clear();
    Arrays.fill(slots, 0);
    return sorted.size();
  }
}
