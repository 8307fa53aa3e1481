package fathom.tla.analysis.flow;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.value.IntValue;
import fathom.tla.value.Interval;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one operation on integers. A sum stays a copy of a counter that it only adds to. Its
 * overflow is no failure, unless it starts from a large number or may double a value.
 */
record Arithmetic(Interpreter interpreter, Node.Native node) {
  /** At most so many results are listed. */
  private static final int MAX_RESULTS = 16;

  /** A number of unknown size stays small if it is multiplied by less than this. */
  private static final int LARGE_FACTOR = 256;

  Shape of(Shape[] operands) {
    String name = node.name().substring(node.name().indexOf('!') + 1);
    if (operands.length == 0) {
      int least = name.equals("Nat") ? 0 : Scalars.UNBOUNDED;
      Scalars integers = Scalars.open(Scalars.INTEGERS, least, true);
      return SetOperators.all(Shape.of(integers, Dependencies.NONE));
    }
    for (Shape operand : operands) {
      if (!operand.isOnly(Scalars.INTEGERS)) {
        interpreter.fail(node, operand.own);
      }
    }
    Shape a = operands.length == 1 ? Shape.of(IntValue.of(0)) : operands[0];
    Shape b = operands[operands.length - 1];
    return switch (name) {
      case "<" -> interpreter.comparisons.isLess(a, b);
      case ">" -> interpreter.comparisons.isLess(b, a);
      case "\\leq" -> interpreter.connectives.not(interpreter.comparisons.isLess(b, a));
      case "\\geq" -> interpreter.connectives.not(interpreter.comparisons.isLess(a, b));
      case ".." -> interval(a, b);
      default -> computed(name.equals("-.") ? "-" : name, a, b);
    };
  }

  private static Shape interval(Shape from, Shape to) {
    if (from.constant instanceof IntValue first
        && to.constant instanceof IntValue last
        && (long) last.number - first.number < SetOperators.MAX_LISTED) {
      return Shape.of(new Interval(first.number, last.number));
    }
    Scalars element = Scalars.open(Scalars.INTEGERS, least(from), isLarge(from) || isLarge(to));
    return Shape.setOf(Shape.of(element, Dependencies.NONE), Interpreter.all(from, to), 0);
  }

  private static int least(Shape operand) {
    return operand.has(Shape.ANY) ? Scalars.UNBOUNDED : Math.min(operand.scalars.least, 1 << 20);
  }

  private static boolean isLarge(Shape operand) {
    return operand.scalars.isLarge;
  }

  private Shape computed(String name, Shape a, Shape b) {
    Dependencies both = a.own.plus(b.own).exact();
    // A type must not grow by one number in each round.
    boolean isListed = a.constant != null && b.constant != null;
    Scalars results = isListed || interpreter.types == null ? eachResult(name, a, b) : null;
    if (results != null) {
      return isListed ? Shape.of(results.options[0]) : Shape.of(results, both);
    }
    boolean isLarge = isLarge(a) || isLarge(b) || growsFast(name, a, b);
    boolean isSum = name.equals("+") || name.equals("-");
    boolean dividesSafely = List.of("%", "\\div").contains(name) && least(b) > 0;
    if (isSum ? isLarge || a.own.sharesCopy(b.own) : !dividesSafely) {
      interpreter.fail(node, both);
    }
    if (name.equals("%")) {
      return Shape.of(remainders(b), both);
    }
    boolean isNatural = least(a) >= 0 && least(b) >= 0 && !name.equals("-");
    int least = !isNatural ? Scalars.UNBOUNDED : isSum ? least(a) + least(b) : 0;
    Dependencies own = name.equals("+") ? added(a, b).plus(added(b, a)) : both;
    return Shape.of(Scalars.open(Scalars.INTEGERS, least, isLarge), own);
  }

  /** Whether a product or a power of small numbers may be a large one. */
  private static boolean growsFast(String name, Shape a, Shape b) {
    if (!name.equals("*") && !name.equals("^")) {
      return false;
    }
    Scalars results = eachResult(name, a, b);
    return results != null
        ? results.isLarge
        : name.equals("^") || !(isSmallFactor(a) || isSmallFactor(b));
  }

  private static boolean isSmallFactor(Shape factor) {
    return factor.scalars.least > -LARGE_FACTOR && factor.scalars.greatest() < LARGE_FACTOR;
  }

  private static Dependencies added(Shape operand, Shape other) {
    return least(other) >= 0 ? operand.own.increased(least(other)) : operand.own.exact();
  }

  private static Scalars remainders(Shape divisor) {
    if (!(divisor.constant instanceof IntValue count) || count.number > MAX_RESULTS) {
      return Scalars.open(Scalars.INTEGERS, 0, isLarge(divisor));
    }
    Scalars all = Scalars.NONE;
    for (int remainder = 0; remainder < count.number; remainder++) {
      all = all.plus(Scalars.of(IntValue.of(remainder), Condition.ALWAYS));
    }
    return all;
  }

  /** Returns the result for each pair of options, or null if there are many or one has none. */
  private static @Nullable Scalars eachResult(String name, Shape a, Shape b) {
    int pairs = a.scalars.options.length * b.scalars.options.length;
    if (!a.isOnly(Scalars.INTEGERS)
        || !b.isOnly(Scalars.INTEGERS)
        || pairs == 0
        || pairs > MAX_RESULTS
        || (a.scalars.open | b.scalars.open) != 0) {
      return null;
    }
    Scalars all = Scalars.NONE;
    for (int i = 0; i < a.scalars.options.length; i++) {
      for (int j = 0; j < b.scalars.options.length; j++) {
        long first = Comparisons.number(a.scalars.options[i]);
        long result = result(name, first, Comparisons.number(b.scalars.options[j]));
        if (result != (int) result) {
          return null;
        }
        Condition when = a.scalars.conditions[i].and(b.scalars.conditions[j]);
        all = all.plus(Scalars.of(IntValue.of((int) result), when));
      }
    }
    return all;
  }

  /** Returns a number beyond 32 bits if the result is not known. */
  private static long result(String name, long a, long b) {
    return switch (name) {
      case "+" -> a + b;
      case "-" -> a - b;
      case "*" -> a * b;
      case "%" -> b > 0 ? Math.floorMod(a, b) : Long.MAX_VALUE;
      case "\\div" -> b != 0 ? Math.floorDiv(a, b) : Long.MAX_VALUE;
      case "^" -> a > 0 && b >= 0 ? (long) Math.pow((double) a, (double) b) : Long.MAX_VALUE;
      default -> Long.MAX_VALUE;
    };
  }
}
