package fathom.tla.replay;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.runtime.EvalContext;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.temporal.LassoWord;
import fathom.tla.temporal.Occurrence;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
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
public final class UndefinedAtoms {
  private final StateCursor cursor;
  private final EvalContext context;
  private final Map<Integer, Part> parts = new HashMap<>();

  public UndefinedAtoms(TemporalSpec temporal, StateCursor cursor, EvalContext context) {
    this.cursor = cursor;
    this.context = context;
    temporal.atoms().forEach(atom -> parts.put(atom.bit(), atom.part()));
  }

  /** Returns the value for an atom in the cursor's state, or else throws its error again. */
  public boolean valueOf(TemporalSpec.Atom atom, EvalError error) {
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
          ? Boolean.valueOf(StateCursor.holds(context, part))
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
  static void requireViolation(
      ExplorationPlan plan, ConcreteLasso lasso, TemporalSpec.Claim claim) {
    TemporalSpec temporal = plan.spec().temporal();
    List<TemporalSpec.Atom> guarded =
        temporal.atoms().stream()
            .filter(atom -> atom.occurrences().stream().anyMatch(Occurrence::hasEarlierGuard))
            .toList();
    List<long[]> labels = lasso.strides().stream().map(stride -> stride.label().clone()).toList();
    StateCursor cursor = new StateCursor(plan, 0);
    cursor.context.environment().mute(true);
    Value[] state = lasso.start().state();
    for (int at = 0; at < labels.size() && !guarded.isEmpty(); at++) {
      Value[] next = lasso.strides().get(at).to().state();
      cursor.clearTable();
      cursor.loadStep(state, next, at + 1);
      for (TemporalSpec.Atom atom : guarded) {
        try {
          cursor.holds(atom.part());
        } catch (EvalError e) {
          labels.get(at)[atom.bit() / Long.SIZE] ^= 1L << atom.bit();
          LassoWord word = new LassoWord(labels, lasso.loop());
          if (!word.satisfies(temporal.fairness()) || word.satisfies(claim.formula())) {
            throw failure(plan, plan.problems().of(e, atom.part()), state);
          }
        }
      }
      state = next;
    }
  }

  private static SpecException failure(ExplorationPlan plan, Problem problem, Value[] state) {
    List<String> names = plan.spec().runtime().variables();
    List<String> details = new ArrayList<>(problem.details());
    details.add(
        IntStream.range(0, state.length)
            .mapToObj(variable -> names.get(variable) + " = " + state[variable])
            .collect(Collectors.joining(", ", "in the reachable state ", "")));
    return new SpecException(
        Outcome.PROPERTY_ERROR, new Problem(problem.message(), problem.place(), details));
  }
}
