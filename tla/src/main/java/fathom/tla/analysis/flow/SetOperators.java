package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Shape.FULL;
import static fathom.tla.analysis.shape.Shape.NON_EMPTY;
import static fathom.tla.analysis.shape.Shape.UNLISTED;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Mapping;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.syntax.Operator;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.PowerSet;
import fathom.tla.value.ProductSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the operators that make sets. One that only gathers elements does not read them. One
 * that asks which elements are equal reads all their parts.
 */
record SetOperators(Interpreter interpreter) {
  /** A larger constant set is known only by the shape of its elements. */
  static final int MAX_LISTED = 1024;

  /** To list a set of up to so many subsets or functions cannot fail. */
  private static final int MAX_SURELY_LISTED = 1 << 16;

  Shape evaluate(Node.Builtin node, Environment environment) {
    Shape[] operands =
        node.is(Operator.SET) || node.is(Operator.CUP)
            ? interpreter.operands(node.arguments(), environment)
            : interpreter.lazyOperands(node, environment);
    for (int i = 0; !node.is(Operator.SET) && i < operands.length; i++) {
      if (!operands[i].isSet() && !(node.is(Operator.RECORD_SET) && i % 2 == 0)) {
        interpreter.fail(node, Interpreter.all(operands));
      }
    }
    return switch (node.operator()) {
      case BOOLEAN -> Shape.of(FiniteSet.of(BoolValue.FALSE, BoolValue.TRUE));
      case STRING -> all(Shape.of(Scalars.open(Scalars.STRINGS, 0, false), Dependencies.NONE));
      case SET -> enumeration(node, operands);
      case CUP -> union(node, operands[0], operands[1]);
      case CAP, SET_MINUS -> subset(node, operands[0], operands[1]);
      case UNION -> flattened(node, operands[0]);
      case POWER_SET -> powerSet(operands[0]);
      case FUNCTION_SET -> functions(operands[0], operands[1]);
      default -> product(node, operands);
    };
  }

  /** Returns the infinite set of all values of a type. */
  static Shape all(Shape type) {
    return Shape.setOf(type, Dependencies.NONE, FULL | UNLISTED);
  }

  Shape enumeration(Node node, Shape[] members) {
    Shape element = Shape.NONE;
    Value[] constants = new Value[members.length];
    boolean isConstant = true;
    for (int i = 0; i < members.length; i++) {
      element = Shapes.join(element, members[i]);
      isConstant &= members[i].constant != null;
      constants[i] = Objects.requireNonNullElse(members[i].constant, BoolValue.FALSE);
    }
    Shape listed = isConstant ? listed(constants) : null;
    if (listed != null) {
      return listed;
    } else if (element.has(UNLISTED)
        || (members.length > 1 && !Shapes.areComparable(element, element))) {
      interpreter.failToSort(node, element, element.all());
    }
    return Shape.setOf(element, Dependencies.NONE, NON_EMPTY);
  }

  /** Returns the constant set of some values, or null if they cannot be compared. */
  private static @Nullable Shape listed(Value[] elements) {
    try {
      return Shape.of(FiniteSet.of(elements));
    } catch (EvalError e) {
      return null;
    }
  }

  /** Returns the shape of an operation on constant sets, or null if it has no known value. */
  private static @Nullable Shape folded(Operator operator, Shape a, Shape b) {
    if (!(a.constant instanceof FiniteSet first) || !(b.constant instanceof FiniteSet second)) {
      return null;
    }
    try {
      SetValue result =
          switch (operator) {
            case CUP -> Sets.cup(first, second);
            case CAP -> Sets.cap(first, second);
            case SET_MINUS -> Sets.minus(first, second);
            default -> Sets.union(first);
          };
      return result.hasMoreThan(MAX_LISTED) ? null : Shape.of(result);
    } catch (EvalError e) {
      return null;
    }
  }

  private Shape union(Node node, Shape a, Shape b) {
    Shape first = Objects.requireNonNullElse(a.element, a.elements());
    Shape second = Objects.requireNonNullElse(b.element, b.elements());
    if (!Shapes.areComparable(first, second)) {
      interpreter.failToSort(node, Shapes.join(first, second), Interpreter.all(a, b));
    }
    boolean isFull =
        a.has(FULL)
            && b.has(FULL)
            && (first.isScalar() || second.isScalar())
            && Shapes.join(first, second).scalars.open == (first.scalars.open | second.scalars.open)
            && staysExact(first.scalars, second.scalars)
            && staysExact(second.scalars, first.scalars);
    Shape folded = folded(Operator.CUP, a, b);
    if (folded != null && (!isFull || folded.has(FULL))) {
      return folded;
    }
    int flags = ((a.flags | b.flags) & (UNLISTED | NON_EMPTY)) | (isFull ? FULL : 0);
    Shape union = Shape.setOf(Shapes.join(first, second), a.own.plus(b.own).exact(), flags);
    return folded == null || folded.constant == null ? union : union.withConstant(folded.constant);
  }

  /** Whether joining adds no integer, as it would to {@code Nat} and {@code -2}. */
  private static boolean staysExact(Scalars open, Scalars listed) {
    return (open.open & Scalars.INTEGERS) == 0
        || (listed.open & Scalars.INTEGERS) != 0
        || listed.least >= open.least;
  }

  private Shape subset(Node.Builtin node, Shape a, Shape b) {
    Dependencies all = Interpreter.all(a, b);
    boolean isSafe =
        Shapes.canBeSought(a.elements(), b.elements())
            && (node.is(Operator.SET_MINUS) || Shapes.canBeSought(b.elements(), a.elements()));
    if (b.has(UNLISTED) || a.has(UNLISTED) || !isSafe) {
      interpreter.failToSort(node, Shapes.join(a.elements(), b.elements()), all);
    }
    Shape folded = folded(node.operator(), a, b);
    return folded != null ? folded : Shape.setOf(a.elements(), all, a.flags & UNLISTED);
  }

  private Shape flattened(Node node, Shape sets) {
    Shape inner = sets.elements();
    Shape element = inner.elements();
    if (sets.has(UNLISTED) || !inner.isSet() || !Shapes.areComparable(element, element)) {
      interpreter.failToSort(node, element, sets.all());
    }
    Shape folded = folded(Operator.UNION, sets, sets);
    return folded != null ? folded : Shape.setOf(element, inner.own.exact(), sets.flags & UNLISTED);
  }

  private static Shape powerSet(Shape base) {
    Shape subset = Shape.setOf(base.elements(), Dependencies.NONE, 0);
    int unlisted = Math.pow(2, mostElements(base)) <= MAX_SURELY_LISTED ? 0 : UNLISTED;
    Shape sets = Shape.setOf(subset, base.all(), (base.flags & FULL) | NON_EMPTY | unlisted);
    return base.constant instanceof FiniteSet set && set.size() <= 8
        ? listing(sets, new PowerSet(set))
        : sets;
  }

  /** Returns a bound on the size of a set. */
  private static double mostElements(Shape set) {
    if (set.constant instanceof FiniteSet listed) {
      return listed.size();
    }
    boolean isFew = set.isListedSet() && set.elements().isListedScalar();
    return isFew ? set.elements().scalars.options.length : Double.POSITIVE_INFINITY;
  }

  private static Shape listing(Shape sets, SetValue value) {
    return sets.withFlags(sets.flags & ~UNLISTED).withConstant(value.explicit());
  }

  private static Shape functions(Shape domain, Shape range) {
    Shape value = range.elements();
    Mapping mapping;
    if (domain.constant instanceof FiniteSet keys) {
      Shape[] values = new Shape[keys.size()];
      Arrays.fill(values, value);
      mapping = Mapping.of(keys.elements, values);
    } else {
      mapping = Mapping.summary(domain.elements(), value, false, null);
    }
    boolean isFull = domain.constant != null && range.has(FULL);
    boolean isSmall = Math.pow(mostElements(range), mostElements(domain)) <= MAX_SURELY_LISTED;
    return Shape.setOf(
        Shape.function(mapping, Dependencies.NONE),
        Interpreter.all(domain, range),
        isFull ? FULL | (isSmall ? 0 : UNLISTED) : UNLISTED);
  }

  /** Evaluates a set of tuples or of records. */
  private static Shape product(Node node, Shape[] operands) {
    boolean isRecord = node.is(Operator.RECORD_SET);
    Shape[] parts = operands.clone();
    int flags = FULL | UNLISTED;
    long size = 1;
    for (int i = isRecord ? 1 : 0; i < parts.length; i += isRecord ? 2 : 1) {
      flags &= parts[i].flags | UNLISTED;
      size *= parts[i].constant instanceof FiniteSet set ? Math.max(1, set.size()) : MAX_LISTED + 1;
      size = Math.min(size, MAX_LISTED + 1);
      parts[i] = parts[i].elements();
    }
    Shape sets = Shape.setOf(combined(parts, isRecord), Interpreter.all(operands), flags);
    return size <= MAX_LISTED / 4
            && combined(operands, isRecord).constant instanceof FunctionValue ranges
        ? listing(sets, new ProductSet(ranges))
        : sets;
  }

  private static Shape combined(Shape[] parts, boolean isRecord) {
    return isRecord
        ? Lookups.record(parts)
        : Shape.function(Mapping.tuple(parts), Dependencies.NONE);
  }
}
