package fathom.tla.state;

import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Whether some slots are the same in both states. A rule on steps can then say {@code UNCHANGED x}
 * without depending on the value of x.
 */
final class SlotComparison extends Query {
  private static final int SAME = 1;
  private static final int DIFFERENT = 2;

  /** They differ, and only a comparison of the values can tell whether that is an error. */
  private static final int UNKNOWN = 3;

  private final int[] slots;
  private final StateVectors state;
  private final SlotTable table;
  private final FlatSlots flat;

  SlotComparison(int[] slots, StateVectors state, SlotTable table, FlatSlots flat) {
    super(new Footprint());
    Arrays.stream(slots).forEach(slot -> footprint.add(slot, false).add(slot, true));
    this.slots = slots;
    this.state = state;
    this.table = table;
    this.flat = flat;
  }

  /** Returns whether they are the same, or null if the values must be compared. */
  @Nullable Boolean ask(ReadLog reads) {
    int answer = reads.ask(this);
    return answer == UNKNOWN ? null : answer == SAME;
  }

  @Override
  protected int compute() {
    for (int slot : slots) {
      int before = state.id(slot);
      int after = state.idAt(StateVectors.position(slot, true));
      if (before == after && !flat.isFlat(slot)) {
        continue;
      }
      Contents old = flat.contents(slot, false);
      Contents now = flat.contents(slot, true);
      if (old == null && now == null) {
        if (before != after) {
          return areComparable(before, after) ? DIFFERENT : UNKNOWN;
        }
      } else if (old == null || now == null || old.collection != now.collection) {
        return UNKNOWN;
      } else if (old.high != now.high || old.low != now.low) {
        return areComparable(old, now) ? DIFFERENT : UNKNOWN;
      }
    }
    return SAME;
  }

  private boolean areComparable(Contents old, Contents now) {
    if (!old.collection.isOrdered() || old.collection.isSet || old.size != now.size) {
      return old.collection.isOrdered();
    }
    IntList members = old.members();
    for (int i = 0; i < members.size; i++) {
      int slot = old.collection.key(members.items[i]).slot;
      if (!areComparable(state.id(slot), state.idAt(StateVectors.position(slot, true)))) {
        return false;
      }
    }
    return true;
  }

  private boolean areComparable(int before, int after) {
    Value old = table.value(before);
    Value now = table.value(after);
    try {
      return old == null
          || now == null
          || old == now
          || (!Layout.isWrapper(old)
              && !Layout.isWrapper(now)
              && ValueOrder.compare(old, now) != 0);
    } catch (EvalError e) {
      return false;
    }
  }
}
