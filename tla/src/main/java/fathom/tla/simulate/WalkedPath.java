package fathom.tla.simulate;

import fathom.tla.step.StateCursor;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path from an initial state, as its last step. It holds values, so it outlives any table of ids.
 *
 * @param part the index of the action's part that took the step
 * @param salt what the spec's random choices in that step follow from
 * @param changes for each slot that the step changed, the slot and then its new term
 */
@SuppressWarnings("ArrayRecordComponent")
record WalkedPath(
    @Nullable WalkedPath before,
    int part,
    long salt,
    long[] changes,
    Value[] state,
    long fingerprint,
    int depth) {
  /** Returns the path that has only the cursor's state. */
  static WalkedPath from(StateCursor cursor, long salt) {
    return new WalkedPath(null, -1, salt, new long[0], cursor.values(), cursor.high, 1);
  }

  /** Returns the path to each of its states, the initial one first. */
  List<WalkedPath> prefixes() {
    List<WalkedPath> all = new ArrayList<>(depth);
    for (WalkedPath path = this; path != null; path = path.before) {
      all.add(path);
    }
    Collections.reverse(all);
    return all;
  }
}
