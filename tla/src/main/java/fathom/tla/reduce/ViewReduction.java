package fathom.tla.reduce;

import fathom.tla.state.IntList;
import fathom.tla.state.StateVectors;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import java.util.stream.IntStream;

/**
 * Fingerprints a state's view. The variables that it keeps whole are a mask on the slots, so a step
 * costs what it changes in those.
 */
final class ViewReduction extends Reduction {
  private final StateVectors state;
  private final boolean[] isKept;
  private final int[] dropped;
  private final ViewComponents components;
  private final IntList keptChanges = new IntList();

  /** The dropped slots' share of the current state's fingerprint. */
  private long droppedHigh;

  private int droppedLow;

  ViewReduction(StateCursor cursor, ExplorationPlan plan) {
    super(cursor);
    state = cursor.view.vectors;
    isKept = plan.viewedSlots();
    dropped = IntStream.range(0, isKept.length).filter(slot -> !isKept[slot]).toArray();
    components = new ViewComponents(plan, cursor);
  }

  @Override
  public void ofState() {
    state.hashOf(dropped);
    droppedHigh = state.nextHigh;
    droppedLow = state.nextLow;
    finish(state.high, state.low, components.ofState());
  }

  @Override
  public void ofStep(int[] steps, int at) {
    IntList others = components.ofStep(steps, at);
    keptChanges.size = 0;
    for (int i = at + StateCursor.CHANGES, end = StateCursor.end(steps, at); i < end; i++) {
      if (isKept[state.owner(cursor.table.slot(steps[i]))]) {
        keptChanges.add(steps[i]);
      }
    }
    state.hashAfter(keptChanges.items, 0, keptChanges.size);
    finish(state.nextHigh, state.nextLow, others);
  }

  private void finish(long stateHigh, int stateLow, IntList others) {
    high = stateHigh - droppedHigh;
    low = stateLow - droppedLow;
    for (int i = 0; i < others.size; i++) {
      high += components.table.high(others.items[i]);
      low += (int) components.table.low(others.items[i]);
    }
  }

  @Override
  public long tableBytes() {
    return super.tableBytes() + components.table.bytes();
  }

  @Override
  public void clearTables() {
    super.clearTables();
    components.clear();
  }
}
