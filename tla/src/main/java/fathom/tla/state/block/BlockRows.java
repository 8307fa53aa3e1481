package fathom.tla.state.block;

import fathom.tla.state.IntList;
import fathom.tla.state.StateVectors;

/**
 * States on their way into a block, each as a step from a <em>base</em> state. The base moves only
 * where the next state has another parent, and neighbouring parents are much alike. So a row costs
 * about what its step changed.
 */
public final class BlockRows {
  /** For each row: the ids that move the base, and then those of the step. */
  final IntList ids = new IntList();

  /**
   * For each row: twice the number of moves, plus 1 if they are a whole state; and the step's size.
   */
  final IntList counts = new IntList();

  private final StateVectors state;

  /** The end of the state's log when the base was last the current state. */
  private long logged = -1;

  public BlockRows(StateVectors state) {
    this.state = state;
  }

  public int size() {
    return counts.size / 2;
  }

  /** Adds the current state with some ids put in. */
  public void add(int[] changes, int from, int to) {
    int moves = logged == state.log.end() ? 0 : moveBase();
    counts.reserve(2);
    counts.items[counts.size++] = moves;
    counts.items[counts.size++] = to - from;
    ids.reserve(to - from);
    int[] items = ids.items;
    int size = ids.size;
    for (int i = from; i < to; i++) {
      items[size++] = changes[i];
    }
    ids.size = size;
  }

  private int moveBase() {
    int start = ids.size;
    long end = state.log.end();
    boolean isWhole = !state.log.reaches(logged) || end - logged > 2L * state.fixedSlots + 64;
    if (isWhole) {
      state.list(ids);
    } else {
      ids.reserve((int) (end - logged));
      for (long at = logged; at < end; at++) {
        ids.items[ids.size++] = state.id(state.log.slotAt(at));
      }
    }
    logged = state.log.end();
    return 2 * (ids.size - start) + (isWhole ? 1 : 0);
  }

  void clear() {
    ids.size = 0;
    counts.size = 0;
    logged = -1;
  }
}
