package fathom.tla.memo;

import fathom.tla.compile.part.Part;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.state.IntList;
import fathom.tla.state.StateVectors;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepRules;
import fathom.tla.value.EvalError;
import java.util.List;

/** A conjunction of parts, tested through a {@link Memo}. */
public final class MemoizedPredicates implements StepRules.Conjunction {
  private final List<Part> parts;
  private final boolean isEmpty;
  private final StateCursor cursor;
  private final Memo memo;
  private final boolean isMemoized;
  private final IntList failures = new IntList();
  private long anchorGeneration = -1;

  public MemoizedPredicates(List<Part> parts, StateCursor cursor, long budgetBytes) {
    this.parts = parts;
    isEmpty = parts.isEmpty();
    this.cursor = cursor;
    isMemoized = budgetBytes > 0 && parts.stream().noneMatch(Part::hasEffects);
    memo = new Memo(parts.size(), cursor.view, this::test, budgetBytes);
  }

  /** Returns the rules of a step, memoized in six shares of so many bytes. */
  public static StepRules rules(ExplorationPlan plan, StateCursor cursor, long share) {
    return new StepRules(
        plan,
        cursor,
        role ->
            new MemoizedPredicates(
                plan.parts(role), cursor, role == Part.Role.INVARIANT ? 3 * share : share));
  }

  @Override
  public boolean isEmpty() {
    return isEmpty;
  }

  @Override
  public boolean isRepeatable() {
    return isMemoized;
  }

  @Override
  public boolean hold() {
    if (!isMemoized) {
      return holdInOrder();
    }
    failures.size = 0;
    try {
      memo.collect(failures);
      return failures.size == 0;
    } catch (EvalError | StackOverflowError e) {
      anchorGeneration = -1;
      // The memo also runs the parts after a false one, whose errors do not count.
      return holdInOrder();
    }
  }

  @Override
  public void anchor() {
    // One of the steps may be the first to take a variable out of its layout.
    cursor.view.settle();
    // They are to hold after a step, so what counts is the depth of the successors.
    EvalEnvironment environment = cursor.context.environment();
    environment.enter(cursor.high, cursor.depth + 1);
    failures.size = 0;
    try {
      anchorGeneration = -1;
      if (isMemoized) {
        memo.collect(failures);
        anchorGeneration = failures.size == 0 ? memo.generation() : -1;
      }
    } catch (EvalError | StackOverflowError e) {
      // Each successor is then checked by itself.
    } finally {
      environment.enter(cursor.high, cursor.depth);
    }
  }

  @Override
  public boolean surelyHoldAfter(int[] steps, int at) {
    StateVectors state = cursor.view.vectors;
    boolean holds = anchorGeneration == memo.generation();
    if (!holds || (memo.slotMask() & ~steps[at + StateCursor.UNTOUCHED]) == 0) {
      return holds;
    }
    for (int i = at + StateCursor.CHANGES, end = StateCursor.end(steps, at); i < end; i++) {
      holds &= memo.ignores(state.owner(cursor.table.slot(steps[i])));
    }
    return holds;
  }

  @Override
  public void clear() {
    memo.clear();
  }

  private void test(int index, IntList output) {
    if (!cursor.holds(parts.get(index))) {
      output.add(index);
    }
  }

  private boolean holdInOrder() {
    for (int i = 0; i < parts.size(); i++) {
      if (!cursor.holds(parts.get(i))) {
        return false;
      }
    }
    return true;
  }
}
