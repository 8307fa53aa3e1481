package fathom.model.tla;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.compile.Part;
import fathom.model.compile.Temporal;
import fathom.model.runtime.Context;
import fathom.model.temporal.Occurrence;
import fathom.model.temporal.Word;
import fathom.model.value.EvalError;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
  private final Cursor cursor;
  private final Context context;
  private final Map<Integer, Part> parts = new HashMap<>();

  UndefinedAtoms(Temporal temporal, Cursor cursor, Context context) {
    this.cursor = cursor;
    this.context = context;
    temporal.atoms().forEach(atom -> parts.put(atom.bit(), atom.part()));
  }

  /** Returns the value for an atom in the cursor's state, or else throws its error again. */
  boolean valueOf(Temporal.Atom atom, EvalError error) {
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
          ? Boolean.valueOf(Cursor.holds(context, part))
          : null;
    } catch (EvalError e) {
      return null;
    }
  }

  /**
   * Checks that a lasso is fair and breaks a claim whatever the values of the atoms that have none.
   *
   * @throws SpecException with the error of an atom on which that depends
   */
  static void requireViolation(Plan plan, Lasso lasso, Temporal.Claim claim) {
    Temporal temporal = plan.spec().temporal();
    List<Temporal.Atom> guarded =
        temporal.atoms().stream()
            .filter(atom -> atom.occurrences().stream().anyMatch(Occurrence::hasEarlierGuard))
            .toList();
    List<long[]> labels = lasso.strides().stream().map(stride -> stride.label().clone()).toList();
    Cursor cursor = new Cursor(plan, 0);
    cursor.context.circumstances().mute(true);
    Value[] state = lasso.start().state();
    for (int at = 0; at < labels.size() && !guarded.isEmpty(); at++) {
      Value[] next = lasso.strides().get(at).to().state();
      cursor.clearTable();
      cursor.loadStep(state, next, at + 1);
      for (Temporal.Atom atom : guarded) {
        try {
          cursor.holds(atom.part());
        } catch (EvalError e) {
          labels.get(at)[atom.bit() / Long.SIZE] ^= 1L << atom.bit();
          Word word = new Word(labels, lasso.loop());
          if (!word.satisfies(temporal.fairness()) || word.satisfies(claim.formula())) {
            throw failure(plan, plan.problems().of(e, atom.part()), state);
          }
        }
      }
      state = next;
    }
  }

  private static SpecException failure(Plan plan, Problem problem, Value[] state) {
    List<String> names = plan.spec().environment().variables();
    List<String> details = new ArrayList<>(problem.details());
    details.add(
        IntStream.range(0, state.length)
            .mapToObj(variable -> names.get(variable) + " = " + state[variable])
            .collect(Collectors.joining(", ", "in the reachable state ", "")));
    return new SpecException(
        Outcome.PROPERTY_ERROR, new Problem(problem.message(), problem.place(), details));
  }
}
