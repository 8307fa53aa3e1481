package fathom.tla.temporal;

import fathom.model.EdgeGuard;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A formula whose negations are all inside guards. Each constructor has a dual, chosen by {@code
 * isAll}, so every law here is written once and holds for both.
 *
 * <p>A <em>limit</em> is a formula whose truth no finite prefix can change: {@code []<>F}, {@code
 * <>[]F}, and their junctions. Limits are moved outwards, where they need no automaton.
 */
sealed interface NegationNormalForm {
  /** Holds of the first step. */
  record Now(EdgeGuard guard) implements NegationNormalForm {}

  /** A conjunction, or else a disjunction. At most one operand is a {@link Now}. */
  record Junction(boolean isAll, Set<NegationNormalForm> operands) implements NegationNormalForm {}

  /** {@code []operand}, or else {@code <>operand}. */
  record Modal(boolean isAll, NegationNormalForm operand) implements NegationNormalForm {}

  /** Converts a formula if {@code truth} is true, and otherwise its negation. */
  static NegationNormalForm of(Ltl formula, boolean truth) {
    if (formula instanceof Ltl.Atom atom) {
      return new Now(new EdgeGuard.Atom(atom.index(), truth));
    } else if (formula instanceof Ltl.Not not) {
      return of(not.operand(), !truth);
    } else if (formula instanceof Ltl.Always always) {
      return modal(truth, of(always.operand(), truth));
    }
    return junction(
        truth, ((Ltl.And) formula).operands().stream().map(each -> of(each, truth)).toList());
  }

  static NegationNormalForm junction(boolean isAll, List<NegationNormalForm> formulas) {
    List<EdgeGuard> guards = new ArrayList<>();
    Set<NegationNormalForm> operands = new LinkedHashSet<>();
    for (NegationNormalForm formula : formulas) {
      for (NegationNormalForm operand : formula.operands(isAll)) {
        if (operand instanceof Now now) {
          guards.add(now.guard());
        } else {
          operands.add(operand);
        }
      }
    }
    Now now = new Now(isAll ? EdgeGuard.all(guards) : EdgeGuard.any(guards));
    if (operands.isEmpty() || now.is(!isAll)) {
      return now;
    }
    if (!now.is(isAll)) {
      operands.add(now);
    }
    return operands.size() == 1 ? operands.iterator().next() : new Junction(isAll, operands);
  }

  private static NegationNormalForm modal(boolean isAll, NegationNormalForm operand) {
    if (operand.is(true) || operand.is(false) || operand.isLimit() || operand.isModal(isAll)) {
      return operand;
    }
    if (!(operand instanceof Junction junction)) {
      return new Modal(isAll, operand);
    }
    // [] distributes over any conjunction. In a disjunction, the limits move out of it, and it
    // distributes over the <>s.
    List<NegationNormalForm> parts = new ArrayList<>();
    List<NegationNormalForm> rest = new ArrayList<>();
    boolean distributes =
        junction.isAll() == isAll
            || junction.operands().stream().allMatch(each -> each.isModal(!isAll));
    for (NegationNormalForm each : junction.operands()) {
      if (distributes || each.isLimit()) {
        parts.add(modal(isAll, each));
      } else {
        rest.add(each);
      }
    }
    if (parts.isEmpty()) {
      return new Modal(isAll, operand);
    }
    if (!rest.isEmpty()) {
      parts.add(modal(isAll, junction(junction.isAll(), rest)));
    }
    return junction(junction.isAll(), parts);
  }

  /** Returns its conjuncts, or else its disjuncts. */
  default Set<NegationNormalForm> operands(boolean isAll) {
    return this instanceof Junction junction && junction.isAll() == isAll
        ? junction.operands()
        : Set.of(this);
  }

  default boolean is(boolean constant) {
    return this instanceof Now now
        && now.guard().equals(constant ? EdgeGuard.TRUE : EdgeGuard.FALSE);
  }

  default boolean isModal(boolean isAll) {
    return this instanceof Modal modal && modal.isAll() == isAll;
  }

  default boolean isLimit() {
    return this instanceof Junction junction
        ? junction.operands().stream().allMatch(NegationNormalForm::isLimit)
        : this instanceof Modal modal && modal.operand().isModal(!modal.isAll());
  }
}
