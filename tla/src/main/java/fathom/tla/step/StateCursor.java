package fathom.tla.step;

import fathom.tla.compile.part.Part;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateView;
import fathom.tla.value.Value;
import java.util.Arrays;

/**
 * One thread's current state, and the steps from it.
 *
 * <p>A step is a run of ints in a list: its action's number, how many times TLC generates it, the
 * number of slots that it may change, and their new ids.
 */
public final class StateCursor {
  public static final int ACTION = 0;
  public static final int WEIGHT = 1;
  public static final int CHANGE_COUNT = 2;
  public static final int CHANGES = 3;

  /** The step that changes nothing. */
  @SuppressWarnings("MutablePublicArray") // It is passed where a list of steps is only read.
  public static final int[] NO_STEP = new int[CHANGES];

  public final SlotTable table = new SlotTable();
  public final StateView view;
  public final EvalContext context;
  public final Redraws redraws;
  public final int slots;

  /** The current state's ids, and after them those of the primed state. */
  public final int[] ids;

  /** The current state's fingerprint, before any symmetry or view. */
  public long high;

  public int low;
  public int depth;

  /** The fingerprint after the step that {@link #hashStep} was last given. */
  public long nextHigh;

  public int nextLow;

  private final Layout layout;
  private final IntList scratch = new IntList();
  private final int[] replaced;
  private long formerHigh;
  private int formerLow;

  private IntList recorded = scratch;
  private final Runnable recorder = this::recordStep;

  public StateCursor(ExplorationPlan plan, long operatorCacheBytes) {
    layout = plan.layout();
    view = new StateView(layout, table);
    context = plan.spec().newContext(view, operatorCacheSize(operatorCacheBytes));
    redraws = new Redraws(plan, view, context, () -> high);
    slots = layout.slots();
    ids = view.ids;
    replaced = new int[slots];
  }

  /** Makes a cursor for steps that are taken a second time. It caches and prints nothing. */
  public static StateCursor muted(ExplorationPlan plan) {
    var cursor = new StateCursor(plan, 0);
    cursor.context.environment().mute(true);
    return cursor;
  }

  /**
   * Returns how many results of operators to cache: half a kilobyte is allowed for each, and more
   * than 32,768 would not suit the processor's cache.
   */
  public static int operatorCacheSize(long budgetBytes) {
    return (int) Long.highestOneBit(Math.min(1 << 15, budgetBytes / 512));
  }

  /** Makes the state that is now in {@link #ids} the current one, and works out its fingerprint. */
  public void rehash(int stateDepth) {
    long sumHigh = 0;
    int sumLow = 0;
    for (int slot = 0; slot < slots; slot++) {
      sumHigh += table.high(ids[slot]);
      sumLow += table.low(ids[slot]);
    }
    setCurrent(sumHigh, sumLow, stateDepth);
  }

  /** Makes the state in {@link #ids} the current one, given its fingerprint. */
  public void setCurrent(long stateHigh, int stateLow, int stateDepth) {
    high = stateHigh;
    low = stateLow;
    depth = stateDepth;
    context.environment().enter(stateHigh, stateDepth);
  }

  public void load(Value[] state, int stateDepth) {
    scratch.size = 0;
    for (int variable = 0; variable < state.length; variable++) {
      view.write(variable, state[variable], scratch);
    }
    for (int i = 0; i < scratch.size; i++) {
      ids[table.slot(scratch.items[i])] = scratch.items[i];
    }
    rehash(stateDepth);
  }

  /** Makes a state the current one, and another the primed one. */
  public void loadStep(Value[] state, Value[] next, int stateDepth) {
    load(next, stateDepth + 1);
    System.arraycopy(ids, 0, ids, slots, slots);
    load(state, stateDepth);
  }

  public Value[] values() {
    Value[] state = new Value[layout.variables()];
    Arrays.setAll(state, variable -> view.variable(variable, false));
    return state;
  }

  public void clearTable() {
    table.clear();
    Arrays.fill(ids, 0);
  }

  /** Appends an action's steps to a list. */
  public void takeSteps(Part part, IntList steps) {
    recorded = steps;
    takeSteps(part, recorder);
  }

  /** Runs an action. The listener finds each step in the {@link #context}. */
  void takeSteps(Part part, Runnable listener) {
    context.takeSteps(part.code(), listener);
  }

  private void recordStep() {
    record(context, context.action(), recorded);
  }

  /** Appends the step that a context has just generated. */
  public static void record(EvalContext context, int action, IntList recorded) {
    int start = recorded.size;
    recorded.reserve(CHANGES);
    recorded.size += CHANGES;
    context.writeChanges(recorded);
    recorded.items[start + ACTION] = action;
    recorded.items[start + WEIGHT] = context.weight();
    recorded.items[start + CHANGE_COUNT] = recorded.size - start - CHANGES;
  }

  /** Returns the position after a step. */
  public static int end(int[] steps, int at) {
    return at + CHANGES + steps[at + CHANGE_COUNT];
  }

  /** Works out a successor's fingerprint from what the step changes. */
  public void hashStep(int[] steps, int at) {
    long sumHigh = high;
    int sumLow = low;
    for (int i = at + CHANGES, end = end(steps, at); i < end; i++) {
      int id = steps[i];
      int old = ids[table.slot(id)];
      sumHigh += table.high(id) - table.high(old);
      sumLow += table.low(id) - table.low(old);
    }
    nextHigh = sumHigh;
    nextLow = sumLow;
  }

  /** Whether the step that was last hashed changes nothing. */
  public boolean isStuttering() {
    return nextHigh == high && nextLow == low;
  }

  /** Writes a successor's ids. */
  public void copy(int[] steps, int at, int[] row, int offset) {
    System.arraycopy(ids, 0, row, offset, slots);
    for (int i = at + CHANGES, end = end(steps, at); i < end; i++) {
      row[offset + table.slot(steps[i])] = steps[i];
    }
  }

  /** Makes a step's successor the state that primed variables refer to. */
  public void prime(int[] steps, int at) {
    copy(steps, at, ids, slots);
  }

  /** Makes the successor that was last hashed the current state, until {@link #leave}. */
  public void enter(int[] steps, int at) {
    for (int i = 0; i < steps[at + CHANGE_COUNT]; i++) {
      int id = steps[at + CHANGES + i];
      replaced[i] = ids[table.slot(id)];
      ids[table.slot(id)] = id;
    }
    formerHigh = high;
    formerLow = low;
    setCurrent(nextHigh, nextLow, depth + 1);
  }

  public void leave(int[] steps, int at) {
    for (int i = 0; i < steps[at + CHANGE_COUNT]; i++) {
      ids[table.slot(replaced[i])] = replaced[i];
    }
    setCurrent(formerHigh, formerLow, depth - 1);
  }

  /** Evaluates a predicate, with the primed state if it is one of steps. */
  public boolean holds(Part part) {
    return (part.draws() && part.role() == Part.Role.STEP_PROPERTY)
        ? redraws.holds(context, part)
        : Redraws.holdsOnce(context, part);
  }
}
