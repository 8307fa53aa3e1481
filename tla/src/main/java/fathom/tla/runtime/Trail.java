package fathom.tla.runtime;

import fathom.tla.state.IntList;
import org.jspecify.annotations.Nullable;

/** An action's undo log, for backtracking: the variables that it has assigned, and its weights. */
final class Trail {
  private static final int WEIGHT_ENTRY = -1;

  /** The number of variables that have a value. */
  int assigned;

  /** In how many ways the guards so far hold. */
  int weight = 1;

  private final IntList entries = new IntList();

  int mark() {
    return entries.size;
  }

  void assign(int variable) {
    entries.add(variable);
    assigned++;
  }

  void multiplyWeight(int ways) {
    entries.add(weight);
    entries.add(WEIGHT_ENTRY);
    weight = GuardCounts.multiplyWays(weight, ways);
  }

  /**
   * Goes back to a mark.
   *
   * @param next where to take back the assignments, or null if their frame is dropped anyway
   */
  void undo(int mark, @Nullable Object @Nullable [] next) {
    while (entries.size > mark) {
      int entry = entries.items[--entries.size];
      if (entry == WEIGHT_ENTRY) {
        weight = entries.items[--entries.size];
      } else {
        assigned--;
        if (next != null) {
          next[entry] = null;
        }
      }
    }
  }

  void clear() {
    entries.size = 0;
    assigned = 0;
    weight = 1;
  }
}
