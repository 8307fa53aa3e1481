package fathom.tla.step;

import fathom.tla.normal.StepNormalizer;
import fathom.tla.query.AssignmentQueries;
import fathom.tla.runtime.DeferredAssignment;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.PendingAssignments;
import fathom.tla.state.IntList;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import java.util.BitSet;

/**
 * Writes and completes the steps that hold {@linkplain DeferredAssignment deferred assignments}.
 *
 * <p>Such a step has the complement of its action's number. After its changes come two lists, each
 * a length and its items: the numbers of the assignments, and the ids of the successor as those see
 * it, which is before any normal form.
 */
final class PartialSteps {
  private final EvalContext context;
  private final StateVectors state;
  private final SlotTable table;
  private final AssignmentQueries assignments;

  PartialSteps(EvalContext context, AssignmentQueries assignments) {
    this.context = context;
    this.assignments = assignments;
    state = context.view().vectors;
    table = context.view().table();
  }

  /** Appends the step that the context has just generated, with its pending assignments. */
  void record(IntList steps) {
    int at = steps.size;
    int waiting;
    // Writing a lazy value may evaluate an assignment whose variable has been passed over.
    do {
      steps.size = at;
      waiting = context.pending().unevaluated();
      StateCursor.record(context, context.action(), steps);
    } while (context.pending().unevaluated() != waiting);
    if (waiting > 0) {
      addPending(steps, at);
    }
  }

  private void addPending(IntList steps, int at) {
    int numbers = steps.size;
    steps.add(0);
    StepNormalizer normalizer = context.normalizer();
    for (PendingAssignments.Assignment pending : context.pending().all()) {
      if (!pending.isEvaluated()) {
        BitSet selectors =
            normalizer == null ? new BitSet(0) : normalizer.changedSelectorsOf(pending.variable);
        steps.add(assignments.numberOf((DeferredAssignment) pending, selectors));
      }
    }
    int seen = steps.size;
    steps.add(0);
    context.writeUnnormalized(steps);
    steps.items[numbers] = seen - numbers - 1;
    steps.items[seen] = steps.size - seen - 1;
    steps.items[at + StateCursor.ACTION] = ~steps.items[at + StateCursor.ACTION];
    context.pending().cover();
  }

  /** Bounds the memory of what is remembered of assignments. */
  void limit(long budgetBytes) {
    assignments.limit(budgetBytes);
  }

  /**
   * Appends a step as it is in the current state. Returns the position after it, or -1 if one of
   * its assignments has no value or has an effect.
   */
  int complete(int[] steps, int at, IntList into) {
    int start = into.size;
    int numbers = StateCursor.end(steps, at);
    if (steps[at + StateCursor.ACTION] >= 0) {
      into.addAll(steps, at, numbers - at);
      return numbers;
    }
    int unknown = at + StateCursor.CHANGES + steps[at + StateCursor.SUMMED];
    into.addAll(steps, at, unknown - at);
    addChanges(steps, unknown, numbers, into, start);
    int seen = endOfList(steps, numbers);
    state.prime(steps, seen + 1, endOfList(steps, seen));
    for (int i = numbers + 1; i < seen; i++) {
      int written = assignments.evaluate(steps[i]);
      if (written == AssignmentQueries.FAILED) {
        return -1;
      }
      int[] writes = assignments.writes.items;
      int stored = endOfList(writes, written);
      if (i + 1 < seen) {
        state.primeFurther(writes, written + 1, stored);
      }
      addChanges(writes, stored + 1, endOfList(writes, stored), into, start);
    }
    into.items[start + StateCursor.ACTION] = ~steps[at + StateCursor.ACTION];
    into.items[start + StateCursor.CHANGE_COUNT] = into.size - start - StateCursor.CHANGES;
    return endOfList(steps, seen);
  }

  /** Adds those of some ids that the current state does not have. */
  private void addChanges(int[] ids, int from, int to, IntList into, int step) {
    into.reserve(to - from);
    for (int i = from; i < to; i++) {
      int slot = table.slot(ids[i]);
      if (ids[i] != state.id(slot)) {
        into.items[into.size++] = ids[i];
        into.items[step + StateCursor.UNTOUCHED] &= ~(1 << state.owner(slot));
      }
    }
  }

  private static int endOfList(int[] items, int list) {
    return list + 1 + items[list];
  }
}
