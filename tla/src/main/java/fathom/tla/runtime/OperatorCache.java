package fathom.tla.runtime;

import fathom.tla.state.ExceptUpdate;
import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateView;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's recent results of costly operators, under the content of their arguments and of the
 * variables that they can read. It serves the actions and rules that read too much to be memoized
 * whole: most of what those compute still depends on few variables.
 */
public final class OperatorCache {
  /** After this many lookups, an operator that mostly missed bypasses the cache for a while. */
  private static final int WINDOW = 4096;

  private static final Entry BYPASS = new Entry(0, 0);

  private final StateView state;
  private final @Nullable Entry[] entries;
  private final IntList changes = new IntList();

  /** For each operator: its lookups and hits in this window, and the calls that it still skips. */
  private int[] counts = new int[0];

  private long high;
  private int low;

  /**
   * An operator.
   *
   * @param number tells it from the spec's others
   * @param reads the variables that it can read
   * @param primedReads the variables that it can read primed
   */
  public record Operator(int number, int[] reads, int[] primedReads) {}

  /** A key, and its result once that is known. */
  public static final class Entry {
    private final long high;
    private final int low;
    private @Nullable Value result;

    private Entry(long high, int low) {
      this.high = high;
      this.low = low;
    }

    public @Nullable Value result() {
      return result;
    }

    /** Stores the result unless it is lazy, and returns it. */
    public Value fill(Value value) {
      if (this != BYPASS && value.isPlainData()) {
        result = value;
      }
      return value;
    }
  }

  /** Makes a table of a power of two entries, or of none. */
  OperatorCache(StateView state, int size) {
    this.state = state;
    entries = new Entry[size];
  }

  Entry find(Frame frame, Operator operator, Object[] arguments) {
    // A hit reads nothing, so it would hide reads from a memo that is recording them.
    if (entries.length == 0 || state.isRecording() || frame.current != null) {
      return BYPASS;
    }
    int at = 3 * operator.number();
    if (at >= counts.length) {
      counts = Arrays.copyOf(counts, 2 * at + 3);
    }
    if (counts[at + 2] > 0) {
      counts[at + 2]--;
      return BYPASS;
    }
    Entry entry = makeKey(frame, operator, arguments) ? entry() : BYPASS;
    counts[at + 1] += entry.result == null ? 0 : 1;
    if (++counts[at] == WINDOW) {
      counts[at + 2] = counts[at + 1] < WINDOW / 3 ? 32 * WINDOW : 0;
      counts[at] = 0;
      counts[at + 1] = 0;
    }
    return entry;
  }

  private Entry entry() {
    int index = (int) high & (entries.length - 1);
    Entry entry = entries[index];
    if (entry == null || entry.high != high || entry.low != low) {
      entry = new Entry(high, low);
      entries[index] = entry;
    }
    return entry;
  }

  private boolean makeKey(Frame frame, Operator operator, Object[] arguments) {
    high = 0;
    low = 0;
    boolean isPrimed = frame.isPrimed;
    for (int variable : operator.reads()) {
      if (!add(frame, variable, isPrimed)) {
        return false;
      }
    }
    mix(operator.number(), operator.number());
    for (int variable : operator.primedReads()) {
      if (!add(frame, variable, true)) {
        return false;
      }
    }
    mix(0, 0);
    for (Object argument : arguments) {
      if (!(argument instanceof Value value && value.isCheapToHash())) {
        return false;
      }
      mix(value.high(), value.low());
    }
    return true;
  }

  private void mix(long moreHigh, long moreLow) {
    high = Hashes.highTerm(high, moreHigh);
    low = (int) Hashes.lowTerm(low, moreLow);
  }

  /** Adds a variable's share of the fingerprint, or returns false if it has no value yet. */
  private boolean add(Frame frame, int variable, boolean isNext) {

    changes.size = 0;
    if (isNext && !frame.isStepGiven) {
      Object value = frame.next[variable];
      if (value instanceof ExceptUpdate update) {
        update.write(changes);
      } else if (value instanceof Value whole) {
        state.write(variable, whole, changes);
      } else if (value == null) {
        return false;
      }
    }
    SlotTable table = state.table();
    Layout layout = state.layout();
    int offset = isNext && frame.isStepGiven ? layout.slots() : 0;
    for (int slot = layout.firstSlot(variable); slot < layout.firstSlot(variable + 1); slot++) {
      high += table.high(state.ids[offset + slot]);
      low += table.low(state.ids[offset + slot]);
    }
    for (int i = 0; i < changes.size; i++) {
      int id = changes.items[i];
      int old = state.ids[table.slot(id)];
      high += table.high(id) - table.high(old);
      low += table.low(id) - table.low(old);
    }
    return true;
  }
}
