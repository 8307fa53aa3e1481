package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.Elements;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Interval;
import fathom.tla.value.KSubsetSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.Values;

/** {@code FiniteSetsExt}. A fold takes the elements in ascending order, as in TLC. */
public final class FiniteSetsExtModule {
  /** Up to this many subsets are listed at once, which makes unions and filters of them quick. */
  private static final int FEW_SUBSETS = 256;

  private FiniteSetsExtModule() {}

  public static Value foldSet(EvalContext context, Closure op, Value base, SetValue set) {
    Value result = base;
    Elements elements = set.elements();
    Value element;
    for (int index = 0; (element = elements.next(index)) != null; index++) {
      result = op.applyToTwo(context, element, result);
    }
    return result;
  }

  public static int max(SetValue set) {
    if (set instanceof Interval interval && interval.from <= interval.to) {
      return interval.to;
    }
    Value[] elements = set.explicit().elements;
    if (elements.length == 0) {
      throw new EvalError("the empty set has no greatest element");
    }
    int greatest = Integer.MIN_VALUE;
    for (Value element : elements) {
      greatest = Math.max(greatest, Values.asInt(element));
    }
    return greatest;
  }

  public static int quantify(EvalContext context, SetValue set, Closure test) {
    int count = 0;
    Elements elements = set.elements();
    Value element;
    for (int index = 0; (element = elements.next(index)) != null; index++) {
      count = IntegersModule.plus(count, test.test(context, element) ? 1 : 0);
    }
    return count;
  }

  public static SetValue kSubset(int size, SetValue set) {
    if (size < 0) {
      return FiniteSet.EMPTY;
    }
    SetValue subsets = new KSubsetSet(size, set);
    return Sets.isCheap(set) && !subsets.hasMoreThan(FEW_SUBSETS) ? subsets.explicit() : subsets;
  }
}
