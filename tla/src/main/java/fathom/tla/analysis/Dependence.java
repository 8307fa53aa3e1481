package fathom.tla.analysis;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How an expression depends on the state. Arguments are passed by name, so this covers each use
 * that an operator can make of one: as a value, as an action, and as the target of an assignment.
 *
 * @param value what its value depends on
 * @param failure what decides whether it fails
 * @param isTotal whether it never fails
 * @param holds the parts whose values can be read back from its value
 * @param action what it does as an action; null if it is only a test there
 */
record Dependence(
    Uses value,
    Uses failure,
    boolean isTotal,
    Form form,
    Set<StatePath> holds,
    @Nullable Footprint action) {

  /** What an expression is, for the purpose of assigning. */
  enum Form {
    VARIABLE,
    PRIMED_VARIABLE,
    /** Nested tuples of nothing but variables. */
    VARIABLES,
    OTHER
  }

  static Dependence of(Uses value, Uses failure, boolean isTotal) {
    return new Dependence(value, failure, isTotal, Form.OTHER, Set.of(), null);
  }

  /** Returns that of an operation which needs all its operands, and cannot fail itself. */
  static Dependence ofAll(List<Dependence> operands) {
    Uses value = Uses.NONE;
    Uses failure = Uses.NONE;
    boolean isTotal = true;
    for (Dependence operand : operands) {
      value = value.plus(operand.value);
      failure = failure.plus(operand.failure);
      isTotal &= operand.isTotal;
    }
    return of(value, failure, isTotal);
  }

  /** Adds that it fails for some values of an operand. */
  Dependence failingOn(Dependence operand) {
    return new Dependence(value, failure.plus(operand.value), false, form, holds, action);
  }

  Dependence as(Form other, Set<StatePath> held) {
    return new Dependence(value, failure, isTotal, other, held, action);
  }

  Dependence doing(Footprint footprint) {
    return new Dependence(value, failure, isTotal, form, holds, footprint);
  }

  /** Whether {@code UNCHANGED} of it is nothing but assignments. */
  boolean isVariables() {
    return form == Form.VARIABLE || form == Form.VARIABLES;
  }

  Uses all() {
    return failure.plus(value);
  }

  Footprint asTest() {
    return Footprint.reading(all());
  }

  Footprint asAction() {
    return action == null ? asTest() : action;
  }

  Dependence map(UnaryOperator<Uses> change) {
    Footprint changed = action == null ? null : action.map(change);
    return new Dependence(
        change.apply(value), change.apply(failure), isTotal, form, holds, changed);
  }
}
