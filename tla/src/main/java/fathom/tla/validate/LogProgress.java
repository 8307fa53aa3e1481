package fathom.tla.validate;

import fathom.tla.external.LogCursor.Position;
import fathom.tla.external.ReachedState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far into its log a search has got. A state stands at the entry that its steps read, and one
 * whose steps read none has left the log behind.
 */
final class LogProgress {
  private static final int MAX_STATES = 16;

  private @Nullable Position furthest;
  private final List<ReachedState> states = new ArrayList<>();
  private final List<ReachedState> leavers = new ArrayList<>();
  private boolean hasSeveralLogs;

  /** Takes a state that has been expanded. */
  void add(ReachedState state) {
    Position position = state.position;
    Position known = furthest;
    if (position == null) {
      if (known != null && state.parent != null && known.isAt(state.parent.position)) {
        leavers.add(state);
      }
      return;
    }
    boolean startsOver = known == null || position.evidence() != known.evidence();
    if (known == null || startsOver || position.remaining() < known.remaining()) {
      furthest = position;
      leavers.clear();
      states.clear();
    }
    hasSeveralLogs =
        known != null && !startsOver && (hasSeveralLogs || position.sequence() != known.sequence());
    if (position.isAt(furthest) && states.size() < MAX_STATES) {
      states.add(state);
    }
  }

  /** Returns the furthest entry at which a state stands, or null if that cannot be told. */
  @Nullable Position furthest() {
    return hasSeveralLogs ? null : furthest;
  }

  /** Returns the first few states that stand there. */
  List<ReachedState> states() {
    return states;
  }

  /** Returns the states that read no more, and to which a step from the furthest entry leads. */
  List<ReachedState> leavers() {
    return leavers;
  }
}
