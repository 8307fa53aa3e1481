package fathom.tla.memo;

import fathom.tla.compile.part.Part;
import fathom.tla.state.IntList;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.List;

/** A conjunction of parts, tested through a {@link Memo}. */
public final class MemoizedPredicates {
  private final List<Part> parts;
  private final StateCursor cursor;
  private final Memo memo;
  private final boolean isMemoized;
  private final IntList failures = new IntList();
  private long anchorEra = -1;

  public MemoizedPredicates(List<Part> parts, StateCursor cursor, long budgetBytes) {
    this.parts = parts;
    this.cursor = cursor;
    isMemoized = budgetBytes > 0 && parts.stream().allMatch(Part::isPure);
    memo = new Memo(parts.size(), cursor.view, this::test, budgetBytes);
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  public boolean hold() {
    if (!isMemoized) {
      return holdInOrder();
    }
    failures.size = 0;
    try {
      memo.collect(failures);
      return failures.size == 0;
    } catch (EvalError | StackOverflowError e) {
      anchorEra = -1;
      // The memo also runs the parts after a false one, whose errors do not count.
      return holdInOrder();
    }
  }

  /** Takes the current state as the one that {@link #surelyHoldAfter} starts from. */
  public void anchor() {
    anchorEra = memo.era();
    if (!isMemoized || !hold()) {
      anchorEra = -1;
    }
  }

  /** Whether they held at the anchor, and a step from there changes nothing that they read. */
  public boolean surelyHoldAfter(int[] steps, int at) {
    boolean holds = anchorEra == memo.era();
    for (int i = at + StateCursor.CHANGES, end = StateCursor.end(steps, at); i < end; i++) {
      holds &= memo.ignores(cursor.table.slot(steps[i]));
    }
    return holds;
  }

  public void forget() {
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
