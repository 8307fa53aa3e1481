package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Mapping;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.syntax.Operator;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Evaluates equality, order and membership, and finds how much of each operand they need. */
record Comparisons(Interpreter interpreter) {
  Shape evaluate(Node.Builtin node, Environment environment) {
    boolean isEquality = node.is(Operator.EQUAL) || node.is(Operator.NOT_EQUAL);
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape[] operands =
        isEquality
            ? interpreter.operands(node.arguments(), environment)
            : interpreter.lazyOperands(node, environment);
    // A set that is not listed is computed only for the elements that are asked for.
    boolean isLazy = !isEquality && operands[1].has(Shape.UNLISTED);
    Failure ofOperands = interpreter.swapFailure(Failure.NONE);
    Shape truth;
    if (isEquality) {
      truth = equal(node, operands[0], operands[1]);
    } else if (node.is(Operator.SUBSET_OR_EQUAL)) {
      truth = isSubset(node, operands[0], operands[1]);
    } else {
      truth = isMember(node, operands[0], operands[1]);
    }
    Failure failure = interpreter.swapFailure(outer);
    interpreter.fail(ofOperands.plus(failure));
    if (failure.isPossible() || (isLazy && ofOperands.isPossible())) {
      interpreter.observations.noteEarlyExit(node, failure);
      for (int i = 0; i < operands.length; i++) {
        interpreter.observations.note(node.arguments().get(i), operands[i]);
      }
    }
    boolean isNegated = node.is(Operator.NOT_EQUAL) || node.is(Operator.NOT_IN);
    return isNegated ? interpreter.connectives.not(truth) : truth;
  }

  Shape equal(Node node, Shape a, Shape b) {
    if (a.isSameValueAs(b)) {
      return Shape.TRUE;
    } else if (isEmpty(a) || isEmpty(b)) {
      return isEmpty(a) ? equalsEmpty(node, b, a) : equalsEmpty(node, a, b);
    } else if (a.mapping != null
        && b.mapping != null
        && a.isFixed()
        && b.isFixed()
        && a.mapping.domain == null
        && b.mapping.domain == null
        && a.mapping.hasDomainOf(b.mapping)) {
      return equalByKey(node, a, b, a.mapping.keys);
    } else if (!Shapes.areComparable(a, b)) {
      interpreter.fail(node, Interpreter.all(a, b));
    }
    if (a.constant != null && b.constant != null) {
      return Shape.FALSE;
    } else if (a.has(Shape.ANY) || b.has(Shape.ANY) || (!a.isScalar() && !b.isScalar())) {
      return interpreter.unknownTruth(Interpreter.all(a, b));
    }
    Dependencies decider = neededAgainst(a, b.scalars).plus(neededAgainst(b, a.scalars));
    return interpreter.truth(Shapes.overlap(a.scalars, b.scalars), differ(a, b), decider);
  }

  /** A field that is surely the same in both is not read. */
  private Shape equalByKey(Node node, Shape a, Shape b, Value[] keys) {
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape all = Shape.TRUE;
    for (Value key : keys) {
      all = interpreter.connectives.junction(all, equal(node, a.at(key), b.at(key)), false);
    }
    if (interpreter.swapFailure(outer).isPossible()
        || a.has(Shape.UNLISTED)
        || b.has(Shape.UNLISTED)) {
      interpreter.fail(node, Interpreter.all(a, b));
    }
    return all;
  }

  private static boolean isEmpty(Shape shape) {
    return shape.constant instanceof FiniteSet set
        ? set.size() == 0
        : shape.constant != null && shape.mapping != null && shape.mapping.isEmpty();
  }

  private Shape equalsEmpty(Node node, Shape value, Shape empty) {
    if (!Shapes.areComparable(value, empty)) {
      interpreter.fail(node, value.has(Shape.UNLISTED) ? value.all() : value.own);
    }
    Dependencies decider = value.has(Shape.UNLISTED) ? value.all() : value.own.upTo(1);
    return value.constant != null ? Shape.FALSE : interpreter.unknownTruth(decider);
  }

  /** Returns what decides which of some scalars a value equals, if any. */
  private static Dependencies neededAgainst(Shape value, Scalars others) {
    return value.own.upTo(others.greatest() + 1L);
  }

  private static Condition differ(Shape a, Shape b) {
    if (!a.isListedScalar() || !b.isListedScalar()) {
      return ALWAYS;
    }
    Condition found = NEVER;
    for (int i = 0; i < a.scalars.options.length && found != ALWAYS; i++) {
      for (int j = 0; j < b.scalars.options.length; j++) {
        if (!a.scalars.options[i].equals(b.scalars.options[j])) {
          found = found.or(a.scalars.conditions[i].and(b.scalars.conditions[j]));
        }
      }
    }
    return found;
  }

  /** Evaluates {@code a < b}, for operands that are integers unless it fails. */
  Shape isLess(Shape a, Shape b) {
    if (a.isSameValueAs(b)) {
      return Shape.FALSE;
    } else if (a.has(Shape.ANY) || b.has(Shape.ANY)) {
      return interpreter.unknownTruth(Interpreter.all(a, b));
    }
    Dependencies decider = a.own.upTo(b.scalars.greatest()).plus(neededAgainst(b, a.scalars));
    if (!a.isOnly(Scalars.INTEGERS) || !b.isOnly(Scalars.INTEGERS)) {
      return interpreter.unknownTruth(decider);
    } else if (a.scalars.open != 0 || b.scalars.open != 0) {
      return interpreter.truth(
          Condition.of(a.scalars.least < b.scalars.greatest()),
          Condition.of(a.scalars.greatest() >= b.scalars.least),
          decider);
    }
    Condition[] when = {NEVER, NEVER};
    for (int i = 0; i < a.scalars.options.length; i++) {
      for (int j = 0; j < b.scalars.options.length; j++) {
        int which = number(a.scalars.options[i]) < number(b.scalars.options[j]) ? 0 : 1;
        when[which] = when[which].or(a.scalars.conditions[i].and(b.scalars.conditions[j]));
      }
    }
    return interpreter.truth(when[0], when[1], decider);
  }

  static int number(Value integer) {
    return ((IntValue) integer).number;
  }

  Shape isMember(Node node, Shape value, Shape set) {
    Shape element = set.element == null ? Shape.NONE : set.element;
    boolean isSafe = set.isSet() && Shapes.canBeSought(value, element);
    Shape within = isSafe && set.has(Shape.FULL) ? isWithin(value, element) : null;
    if (within == null && (!isSafe || set.has(Shape.UNLISTED | Shape.FULL))) {
      interpreter.fail(node, Interpreter.all(value, set));
    }
    if (set.constant instanceof FiniteSet listed) {
      if (value.constant != null) {
        return Scalars.indexOf(listed.elements, value.constant) >= 0 ? Shape.TRUE : Shape.FALSE;
      } else if (within == null && isSafe && element.isOnly(Scalars.INTEGERS)) {
        int greatest = listed.size() == 0 ? -1 : number(listed.get(listed.size() - 1));
        return interpreter.unknownTruth(value.own.upTo(greatest + 1L));
      }
    }
    return within != null ? within : interpreter.unknownTruth(Interpreter.all(value, set));
  }

  private Shape isSubset(Node node, Shape a, Shape b) {
    if (a.isSameValueAs(b) && a.isListedSet()) {
      return Shape.TRUE;
    }
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape each = isMember(node, a.elements(), b);
    if (interpreter.swapFailure(outer).isPossible() || !a.isListedSet()) {
      interpreter.fail(node, Interpreter.all(a, b));
    }
    if (a.constant instanceof FiniteSet first && b.constant instanceof FiniteSet second) {
      boolean isSubset = Arrays.asList(second.elements).containsAll(Arrays.asList(first.elements));
      return isSubset ? Shape.TRUE : Shape.FALSE;
    }
    return forAll(each, a);
  }

  /** Returns whether something holds of all the parts of a set or a function. */
  private Shape forAll(Shape each, Shape whole) {
    return interpreter.truth(ALWAYS, Connectives.when(each, false), whole.own.plus(each.own));
  }

  /**
   * Evaluates whether a value is among all those of a type, as a type invariant asks.
   *
   * @return null if they differ so much that asking may fail
   */
  private @Nullable Shape isWithin(Shape value, Shape type) {
    if (value.has(Shape.ANY | Shape.UNLISTED)) {
      return null;
    }
    Shape truth = isScalarWithin(value, type.scalars);
    if (value.element != null) {
      Shape each = type.element == null ? null : isWithin(value.elements(), type.element);
      if (each == null) {
        return null;
      }
      truth = either(truth, forAll(each, value), value);
    }
    if (value.mapping != null) {
      Shape each =
          type.mapping == null ? null : isFunctionWithin(value, value.mapping, type.mapping);
      return each == null ? null : either(truth, each, value);
    }
    return truth;
  }

  /** Joins the answers for two kinds of a value. The first is true if there is no such kind. */
  private Shape either(Shape first, Shape second, Shape value) {
    return first == Shape.TRUE && second == Shape.TRUE
        ? first
        : interpreter.unknownTruth(value.own.exact().plus(first.own).plus(second.own));
  }

  private Shape isScalarWithin(Shape value, Scalars type) {
    Scalars scalars = value.scalars;
    boolean hasOpenIntegers = (type.open & Scalars.INTEGERS) != 0;
    boolean isCovered =
        (scalars.open & ~type.open) == 0
            && ((scalars.open & Scalars.INTEGERS) == 0 || scalars.least >= type.least);
    Condition ifTrue = Condition.of(scalars.open != 0 || scalars.kinds == 0);
    Condition ifFalse = Condition.of(!isCovered);
    for (int i = 0; i < scalars.options.length; i++) {
      if (type.has(scalars.options[i])) {
        ifTrue = ifTrue.or(scalars.conditions[i]);
      } else {
        ifFalse = ifFalse.or(scalars.conditions[i]);
      }
    }
    long bound = hasOpenIntegers ? type.least : type.greatest() + 1L;
    return interpreter.truth(ifTrue, ifFalse, value.own.upTo(bound));
  }

  private @Nullable Shape isFunctionWithin(Shape value, Mapping mapping, Mapping type) {
    if (type.isOpenSequence() ? !mapping.isSequence : !mapping.hasDomainOf(type)) {
      return null;
    } else if (type.keys.length == 0) {
      Shape each = isWithin(value.inside(mapping.items()), type.otherValues);
      return each == null ? null : forAll(each, value);
    }
    Shape all = Shape.TRUE;
    for (int i = 0; i < type.keys.length; i++) {
      Shape field = isWithin(value.at(type.keys[i]), type.values[i]);
      if (field == null) {
        return null;
      }
      all = interpreter.connectives.junction(all, field, false);
    }
    return all;
  }
}
