package fathom.tla.reduce;

import fathom.tla.compile.part.Part;
import fathom.tla.memo.Memo;
import fathom.tla.state.IntList;
import fathom.tla.state.SlotTable;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import java.util.List;

/**
 * The parts of a {@code VIEW} that are more than a variable. Each is memoized on what it reads, and
 * has a slot in a table of its own, so the view as a whole is never built.
 */
final class ViewComponents {
  private static final long MEMO_BYTES = 4 << 20;

  final SlotTable table = new SlotTable();
  private final StateCursor cursor;
  private final List<Part> parts;
  private final Memo memo;
  private final IntList ids = new IntList();

  ViewComponents(ExplorationPlan plan, StateCursor cursor) {
    this.cursor = cursor;
    parts = plan.parts(Part.Role.VIEW).isEmpty() ? List.of() : plan.parts(Part.Role.VIEW_COMPONENT);
    memo = new Memo(parts.size(), cursor.view, this::evaluate, plan.memoizes() ? MEMO_BYTES : 0);
  }

  /** The slots follow the layout's, so that their terms differ from any of the state. */
  private void evaluate(int part, IntList output) {
    output.add(table.intern(cursor.slots + part, cursor.context.evaluate(parts.get(part).code())));
  }

  /** Returns their ids in the current state. */
  IntList ofState() {
    ids.size = 0;
    if (!parts.isEmpty()) {
      memo.collect(ids);
    }
    return ids;
  }

  /** Returns their ids after the step that the cursor last hashed. */
  IntList ofStep(int[] steps, int at) {
    if (parts.isEmpty()) {
      return ids;
    }
    cursor.peek(steps, at);
    try {
      return ofState();
    } finally {
      cursor.unpeek();
    }
  }

  void clear() {
    table.clear();
    memo.clear();
  }
}
