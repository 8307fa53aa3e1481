package fathom.tla.temporal;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where an atom stands in a temporal formula. The search labels every state with every atom, needed
 * there or not, so this decides what it means when one cannot be evaluated.
 *
 * @param guards the conjuncts before it that speak of the same state
 * @param isInitial whether it stands under no temporal operator, and so speaks of initial states
 * @param hasEarlierGuard whether a predicate outside its temporal operator guards it, as {@code P}
 *     guards {@code Q} in {@code P ~> Q}
 * @param violating the value of the atom that can only help a behaviour to be a violation
 */
public record Occurrence(
    @Nullable Conjuncts guards, boolean isInitial, boolean hasEarlierGuard, boolean violating) {

  /** A list that shares its tail, since each of many conjuncts has all the earlier as guards. */
  public record Conjuncts(Ltl last, @Nullable Conjuncts earlier) {}

  /** Returns the position of a whole property, or else of the fairness that it is checked under. */
  public static Occurrence top(boolean isProperty) {
    return new Occurrence(null, true, false, !isProperty);
  }

  public Occurrence negated() {
    return new Occurrence(guards, isInitial, hasEarlierGuard, !violating);
  }

  public Occurrence after(Ltl conjunct) {
    return testsState(conjunct)
        ? new Occurrence(new Conjuncts(conjunct, guards), isInitial, hasEarlierGuard, violating)
        : this;
  }

  public Occurrence underAlways() {
    return new Occurrence(null, false, hasEarlierGuard || guards != null, violating);
  }

  /**
   * Whether a guard is false in a state, so that the atom's value makes no difference there.
   *
   * @param atoms gives an atom's value in that state by its index, or null if it is not known
   */
  public boolean isGuardedOut(IntFunction<@Nullable Boolean> atoms) {
    for (Conjuncts each = guards; each != null; each = each.earlier()) {
      if (isSurely(false, each.last(), atoms)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSurely(
      boolean truth, Ltl formula, IntFunction<@Nullable Boolean> atoms) {
    if (formula instanceof Ltl.Atom atom) {
      return Boolean.valueOf(truth).equals(atoms.apply(atom.index()));
    } else if (formula instanceof Ltl.Not not) {
      return isSurely(!truth, not.operand(), atoms);
    } else if (formula instanceof Ltl.And and) {
      List<Ltl> operands = and.operands();
      return truth
          ? operands.stream().allMatch(operand -> isSurely(true, operand, atoms))
          : operands.stream().anyMatch(operand -> isSurely(false, operand, atoms));
    }
    return false;
  }

  private static boolean testsState(Ltl formula) {
    return formula instanceof Ltl.Atom
        || (formula instanceof Ltl.Not not && testsState(not.operand()))
        || (formula instanceof Ltl.And and
            && and.operands().stream().anyMatch(Occurrence::testsState));
  }
}
