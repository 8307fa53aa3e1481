package fathom.tla.expand;

import fathom.model.Outcome;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.runtime.EvalContext;
import fathom.tla.step.Redraws;
import fathom.tla.step.StateCursor;
import fathom.tla.temporal.Occurrence;
import fathom.tla.value.EvalError;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Labels a state in which an atom of a temporal formula cannot be evaluated, if a guard may excuse
 * that.
 *
 * <p>Where a guard of the same state is false, any value will do. Whether a guard held in an
 * earlier state is not known, so such an atom gets the value that is worse for the property. A pass
 * then holds whatever the value. A lasso counts only if it is one with the other value too.
 */
final class UndefinedAtoms {
  private final StateCursor cursor;
  private final EvalContext context;
  private final Map<Integer, Part> parts = new HashMap<>();

  UndefinedAtoms(TemporalSpec temporal, StateCursor cursor, EvalContext context) {
    this.cursor = cursor;
    this.context = context;
    temporal.atoms().forEach(atom -> parts.put(atom.bit(), atom.part()));
  }

  /** Returns the value for an atom in the cursor's state, or else throws its error again. */
  boolean valueOf(TemporalSpec.Atom atom, EvalError error) {
    Set<Boolean> values = new HashSet<>();
    for (Occurrence occurrence : atom.occurrences()) {
      if (occurrence.isGuardedOut(this::guard) || (occurrence.isInitial() && !isInitialState())) {
        continue;
      }
      if (!occurrence.hasEarlierGuard() || error.outcome() != Outcome.SPEC_ERROR) {
        throw error;
      }
      values.add(occurrence.violating());
    }
    if (values.size() > 1 || atom.occurrences().isEmpty()) {
      throw error;
    }
    return values.contains(true);
  }

  private boolean isInitialState() {
    // The depth is in no slot, so a memo must not keep what follows from it.
    context.beforeEffect();
    return cursor.depth <= 1;
  }

  private @Nullable Boolean guard(int bit) {
    Part part = parts.get(bit);
    try {
      return (part != null && part.role() == Part.Role.STATE_ATOM && part.isPure())
          ? Boolean.valueOf(Redraws.holdsOnce(context, part))
          : null;
    } catch (EvalError e) {
      return null;
    }
  }
}
