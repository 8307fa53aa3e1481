package fathom.tla.value;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/**
 * TLC's equality and order. Sets and functions sort by size first, and model values before all
 * else. Comparing values of different kinds is an error, untyped model values aside.
 */
public final class ValueOrder {
  private ValueOrder() {}

  public static boolean equal(Value a, Value b) {
    if (a == b) {
      return true;
    }
    if (a instanceof IntValue x && b instanceof IntValue y) {
      return x.number == y.number;
    }
    return (a instanceof EntryFunction x && b instanceof EntryFunction y)
        ? equalEntries(x, y)
        : compare(a, b) == 0;
  }

  private static boolean equalEntries(EntryFunction a, EntryFunction b) {
    Boolean known = (a.isListed() || b.isListed()) ? null : a.entries.isEqualTo(b.entries);
    return known != null ? known : compare(a, b) == 0;
  }

  /** Does {@link #equal} where one side is a string of the spec's text, by identity if it can. */
  public static boolean equalsString(Value a, Value literal) {
    return a == literal || (!(a instanceof StringValue) && compare(a, literal) == 0);
  }

  public static int compare(Value a, Value b) {
    if (a == b) {
      return 0;
    }
    if (a instanceof IntValue x && b instanceof IntValue y) {
      return Integer.compare(x.number, y.number);
    }
    if (a instanceof StringValue x && b instanceof StringValue y) {
      return x.compareTo(y);
    }
    if (a instanceof ModelValue x && b instanceof ModelValue y && x.type == y.type) {
      return x.compareTo(y);
    }
    return compareCompound(a, b);
  }

  private static int compareCompound(Value a, Value b) {
    if (a instanceof FunctionValue x && b instanceof FunctionValue y) {
      return compareFunctions(x, y);
    }
    if (a instanceof FiniteSet x && b instanceof FiniteSet y) {
      int sizes = x.elements.length - y.elements.length;
      return sizes != 0 || haveOneHash(x, y) ? sizes : compareAll(x.elements, y.elements);
    }
    return compareRest(a, b);
  }

  private static int compareRest(Value a, Value b) {
    if (a instanceof BoolValue && b instanceof BoolValue) {
      return a == BoolValue.TRUE ? 1 : -1;
    }
    if (a instanceof ModelValue x && b instanceof ModelValue y) {
      if (x.type == 0 || y.type == 0) {
        return x.compareTo(y);
      }
    } else if (isUntypedModelValue(a)) {
      return -1;
    } else if (isUntypedModelValue(b)) {
      return 1;
    } else if (a instanceof SetValue x && b instanceof SetValue y) {
      return compareSets(x, y);
    } else if (isFunction(a) && isFunction(b)) {
      return compare(a.explicit(), b.explicit());
    }
    throw new EvalError(
        "cannot compare " + ValuePrinter.brief(a) + " with " + ValuePrinter.brief(b));
  }

  private static int compareSets(SetValue a, SetValue b) {
    if (a instanceof SequenceSet x && b instanceof SequenceSet y) {
      return compare(x.base, y.base);
    }
    if (a instanceof Interval x && b instanceof Interval y) {
      int sizes = Long.compare(x.count(), y.count());
      return sizes != 0 || x.count() == 0 ? sizes : Integer.compare(x.from, y.from);
    }
    if (a instanceof PowerSet x && b instanceof PowerSet y && equal(x.base, y.base)) {
      return 0;
    }
    if (!a.isEnumerable() && haveEqualParts(a, b)) {
      return 0;
    }
    if (a instanceof InfiniteSet x && b instanceof InfiniteSet y) {
      return x.toString().compareTo(y.toString());
    }
    if (a instanceof FiniteSet x && b.hasMoreThan(x.size())) {
      return -1;
    }
    if (b instanceof FiniteSet y && a.hasMoreThan(y.size())) {
      return 1;
    }
    return compareElements(a, b);
  }

  private static int compareElements(SetValue a, SetValue b) {
    int size = a.size();
    int order = Integer.compare(size, b.size());
    if (order != 0 || size <= SymbolicSet.KEPT_SIZE) {
      return order != 0 ? order : compare(a.explicit(), b.explicit());
    }
    Elements first = a.elements();
    Elements second = b.elements();
    for (int index = 0; index < size && order == 0; index++) {
      order = compare(requireNonNull(first.next(index)), requireNonNull(second.next(index)));
    }
    return order;
  }

  private static boolean haveEqualParts(SetValue a, SetValue b) {
    if (a instanceof FunctionSet x && b instanceof FunctionSet y) {
      return equal(x.domain, y.domain) && equal(x.range, y.range);
    }
    return a instanceof ProductSet x && b instanceof ProductSet y && equal(x.ranges, y.ranges);
  }

  private static int compareFunctions(FunctionValue a, FunctionValue b) {
    int order = a.values.length - b.values.length;
    if (order != 0 || haveOneHash(a, b)) {
      return order;
    }
    if (a.keys != b.keys) {
      for (int i = 0; i < a.values.length && order == 0; i++) {
        order = compare(a.key(i), b.key(i));
      }
    }
    return order != 0 ? order : compareAll(a.values, b.values);
  }

  private static int compareAll(Value[] a, Value[] b) {
    for (int i = 0; i < a.length; i++) {
      if (a[i] != b[i]) {
        int order = compare(a[i], b[i]);
        if (order != 0) {
          return order;
        }
      }
    }
    return 0;
  }

  /**
   * Whether two listed values first differ where the first alone has an untyped model value. That
   * can be compared with anything, so it may stand between two values that cannot.
   */
  public static boolean differAtUntyped(Value a, Value b) {
    if (a.explicit() instanceof FiniteSet x && b.explicit() instanceof FiniteSet y) {
      return differAtUntyped(x.elements, y.elements);
    }
    if (a.explicit() instanceof FunctionValue x && b.explicit() instanceof FunctionValue y) {
      return x.hasDomainOf(y)
          ? differAtUntyped(x.values, y.values)
          : differAtUntyped(x.domain(), y.domain());
    }
    return isUntypedModelValue(a) && !isUntypedModelValue(b);
  }

  private static boolean differAtUntyped(Value[] a, Value[] b) {
    int at = a.length == b.length ? Arrays.mismatch(a, b) : -1;
    return at >= 0 && differAtUntyped(a[at], b[at]);
  }

  private static boolean haveOneHash(Value a, Value b) {
    return a.high == b.high && a.low == b.low && a.high != 0 && a.low != 0;
  }

  static boolean isUntypedModelValue(Value value) {
    return value instanceof ModelValue model && model.type == 0;
  }

  static boolean isFunction(Value value) {
    return value instanceof FunctionValue || value instanceof UnlistedFunction;
  }
}
