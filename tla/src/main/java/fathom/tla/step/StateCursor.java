package fathom.tla.step;

import fathom.tla.compile.part.Part;
import fathom.tla.query.AssignmentQueries;
import fathom.tla.query.Queries;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's current state, and the steps from it.
 *
 * <p>A step is a run of ints in a list: its action's number, how many times TLC generates it, the
 * number of slots that it may change, a summary, and their new ids. The summary spares a memoized
 * step most of the work that does not depend on the state. Its ints may all be 0.
 */
public final class StateCursor {
  public static final int ACTION = 0;
  public static final int WEIGHT = 1;
  public static final int CHANGE_COUNT = 2;

  /** Bit i says that it changes no slot of the layout whose number is i modulo 32. */
  public static final int UNTOUCHED = 3;

  /**
   * How many of the first changes replace known ids, and then the 96 bits that those add to a
   * fingerprint.
   */
  static final int SUMMED = 4;

  private static final int SUM = 5;

  public static final int CHANGES = 8;

  /** The step that changes nothing. */
  @SuppressWarnings("MutablePublicArray") // It is passed where a list of steps is only read.
  public static final int[] NO_STEP = new int[CHANGES];

  public final SlotTable table = new SlotTable();
  public final StateView view;
  public final EvalContext context;
  public final Redraws redraws;
  public final int slots;

  /** Null if the cursor caches nothing. */
  final @Nullable AssignmentQueries assignments;

  private final StateVectors vectors;

  /** The current state's fingerprint, before any symmetry or view. */
  public long high;

  public int low;
  public int depth;

  /** The fingerprint after the step that {@link #hashStep} was last given. */
  public long nextHigh;

  public int nextLow;

  private final Layout layout;
  private final IntList scratch = new IntList();

  /** The ids that {@link #enter} or {@link #peek} has replaced. */
  private final IntList replaced = new IntList();

  private final IntList peeked = new IntList();
  private IntList recorded = scratch;
  private final Runnable recorder = this::recordStep;

  /** Makes a cursor, with a budget for the results of operators and quantifiers. */
  public StateCursor(ExplorationPlan plan, long queryBytes) {
    layout = plan.layout();
    view = new StateView(layout, table);
    vectors = view.vectors;
    context = plan.spec().newContext(view);
    Queries queries = Queries.install(context, queryBytes);
    assignments = queries == null ? null : queries.assignments();
    redraws = new Redraws(plan, view, context, () -> high);
    slots = layout.slots();
  }

  /** Makes a cursor for steps that are taken a second time. It caches and prints nothing. */
  public static StateCursor muted(ExplorationPlan plan) {
    var cursor = new StateCursor(plan, 0);
    cursor.context.environment().mute(true);
    return cursor;
  }

  /** Makes the state that the view now holds the current one. */
  public void setCurrent(int stateDepth) {
    view.settle();
    high = vectors.high;
    low = vectors.low;
    depth = stateDepth;
    context.environment().enter(high, stateDepth);
  }

  public void load(Value[] state, int stateDepth) {
    scratch.size = 0;
    for (int variable = 0; variable < state.length; variable++) {
      view.write(variable, state[variable], scratch);
    }
    vectors.setAll(scratch);
    setCurrent(stateDepth);
  }

  /** Makes a state the current one, and another the primed one. */
  public void loadStep(Value[] state, Value[] next, int stateDepth) {
    load(next, stateDepth + 1);
    prime(NO_STEP, 0);
    load(state, stateDepth);
  }

  public Value[] values() {
    Value[] state = new Value[layout.variables()];
    Arrays.setAll(state, variable -> view.variable(variable, false).explicit());
    return state;
  }

  public void clearTable() {
    view.clear();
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
    summarize(context.view(), recorded.items, start);
  }

  private static void summarize(StateView view, int[] steps, int at) {
    SlotTable table = view.table();
    int first = at + CHANGES;
    int summed = 0;
    int touched = 0;
    long high = 0;
    long low = 0;
    for (int i = first; i < end(steps, at); i++) {
      int id = steps[i];
      int slot = table.slot(id);
      touched |= 1 << view.vectors.owner(slot);
      if (slot < view.vectors.fixedSlots && view.reads.knows(slot)) {
        high += table.high(id) - table.high(view.vectors.id(slot));
        low += table.low(id) - table.low(view.vectors.id(slot));
        for (int moved = i; moved > first + summed; moved--) {
          steps[moved] = steps[moved - 1];
        }
        steps[first + summed++] = id;
      }
    }
    steps[at + UNTOUCHED] = ~touched;
    steps[at + SUMMED] = summed;
    steps[at + SUM] = (int) (high >>> Integer.SIZE);
    steps[at + SUM + 1] = (int) high;
    steps[at + SUM + 2] = (int) low;
  }

  /**
   * Appends, in this cursor's ids, a step that another's context has just generated. Returns its
   * position.
   */
  public int append(Value[] next, EvalContext source, IntList steps) {
    int start = steps.size;
    steps.addAll(NO_STEP, 0, CHANGES);
    for (int variable = 0; variable < next.length; variable++) {
      view.write(variable, next[variable], steps);
    }
    steps.items[start + ACTION] = source.action();
    steps.items[start + WEIGHT] = source.weight();
    steps.items[start + CHANGE_COUNT] = steps.size - start - CHANGES;
    return start;
  }

  /** Returns the position after a step. */
  public static int end(int[] steps, int at) {
    return at + CHANGES + steps[at + CHANGE_COUNT];
  }

  /** Works out a successor's fingerprint from what the step changes. */
  public void hashStep(int[] steps, int at) {
    long sumHigh = vectors.high;
    int sumLow = vectors.low;
    if (steps[at + SUMMED] != steps[at + CHANGE_COUNT]) {
      vectors.hashAfter(steps, at + CHANGES + steps[at + SUMMED], end(steps, at));
      sumHigh = vectors.nextHigh;
      sumLow = vectors.nextLow;
    }
    nextHigh =
        sumHigh
            + ((long) steps[at + SUM] << Integer.SIZE
                | Integer.toUnsignedLong(steps[at + SUM + 1]));
    nextLow = sumLow + steps[at + SUM + 2];
  }

  /** Whether the step that was last hashed changes nothing. */
  public boolean isStuttering() {
    return nextHigh == high && nextLow == low;
  }

  /** Makes a step's successor the state that primed variables refer to. */
  public void prime(int[] steps, int at) {
    vectors.prime(steps, at + CHANGES, end(steps, at));
  }

  /** Makes a step's successor the current state, until {@link #leave}. */
  public void enter(int[] steps, int at) {
    replaced.size = 0;

    for (int i = at + CHANGES, end = end(steps, at); i < end; i++) {
      replaced.add(vectors.id(table.slot(steps[i])));
    }
    scratch.size = 0;
    scratch.addAll(steps, at + CHANGES, steps[at + CHANGE_COUNT]);
    vectors.setAll(scratch);
    setCurrent(depth + 1);
  }

  public void leave() {
    vectors.setAll(replaced);
    setCurrent(depth - 1);
  }

  /**
   * Does what {@link #enter} does for the step last hashed, but only for predicates of the state.
   */
  public void peek(int[] steps, int at) {
    peeked.size = 0;
    peeked.addAll(steps, at + CHANGES, steps[at + CHANGE_COUNT]);
    vectors.swap(peeked);
    view.settle();
    high = nextHigh;
    low = nextLow;
    context.environment().enter(high, ++depth);
  }

  public void unpeek() {
    vectors.swap(peeked);
    setCurrent(depth - 1);
  }

  /** Evaluates a predicate, with the primed state if it is one of steps. */
  public boolean holds(Part part) {
    return (part.draws() && part.role() == Part.Role.STEP_PROPERTY)
        ? redraws.holds(context, part)
        : Redraws.holdsOnce(context, part);
  }
}
