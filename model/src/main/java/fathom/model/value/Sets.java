package fathom.model.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The operations on sets. A result stays symbolic unless it is no larger than listed operands. */
public final class Sets {
  private static final int SMALL_INTERVAL = 1 << 16;

  private Sets() {}

  /** Whether going through the set costs no more than having made it. */
  public static boolean isCheap(SetValue set) {
    return set instanceof FiniteSet
        || (set instanceof Interval interval && interval.count() <= SMALL_INTERVAL);
  }

  /** Whether it is a product of cheap sets, and can be listed. */
  public static boolean hasCheapFactors(SetValue set) {
    ProductSet product = (ProductSet) set;
    for (Value factor : product.ranges.values) {
      if (!isCheap((SetValue) factor)) {
        return false;
      }
    }
    return product.count() <= SetValue.MAX_LISTED;
  }

  public static boolean contains(Value value, SetValue set) {
    if (!(value instanceof FunctionValue function)) {
      return set.contains(value);
    }
    if (function.container == set) {
      return true;
    }
    boolean isMember = set.contains(value);
    if (isMember) {
      function.container = set;
    }
    return isMember;
  }

  public static boolean isSubset(SetValue a, SetValue b) {
    if (a instanceof FiniteSet listed) {
      for (Value element : listed.elements) {
        if (!contains(element, b)) {
          return false;
        }
      }
      return true;
    }
    if (a instanceof PowerSet x && b instanceof PowerSet y) {
      return isSubset(x.base, y.base);
    }
    if (a instanceof Interval x && (b instanceof Interval || b == InfiniteSet.NAT)) {
      return x.from > x.to || (b.contains(IntValue.of(x.from)) && b.contains(IntValue.of(x.to)));
    }
    SetValue elements = a.enumerated();
    for (int i = 0, size = elements.size(); i < size; i++) {
      if (!b.contains(elements.get(i))) {
        return false;
      }
    }
    return true;
  }

  public static SetValue cup(SetValue a, SetValue b) {
    if (isCheap(a) && isCheap(b)) {
      return merge(a.explicit(), b.explicit());
    }
    // As in TLC, the listed part is asked first, so "none" is in Nat \cup {"none"}.
    return new UnionSet(isCheap(b) ? List.of(b, a) : List.of(a, b));
  }

  public static SetValue cap(SetValue a, SetValue b) {
    if (isCheap(a)) {
      return keep(a.explicit(), b, true);
    }
    if (isCheap(b)) {
      return keep(b.explicit(), a, true);
    }
    return a.isEnumerable() || !b.isEnumerable()
        ? new FilteredSet(a, b::contains, b.isPlainData())
        : new FilteredSet(b, a::contains, a.isPlainData());
  }

  public static SetValue minus(SetValue a, SetValue b) {
    return isCheap(a) ? keep(a.explicit(), b, false) : new FilteredSet(a, b);
  }

  public static SetValue union(SetValue sets) {
    return unionOf(sets.explicit().elements);
  }

  /** Unites sets that need not be sorted, distinct, or even comparable. */
  public static SetValue unionOf(Value[] sets) {
    List<SetValue> parts = new ArrayList<>(sets.length);
    boolean cheap = true;
    for (Value set : sets) {
      SetValue part = Values.asSet(set);
      cheap &= isCheap(part);
      parts.add(part);
    }
    return cheap ? listedUnion(parts) : new UnionSet(List.copyOf(parts));
  }

  static FiniteSet listedUnion(List<SetValue> parts) {
    if (parts.size() <= 4) {
      FiniteSet all = FiniteSet.EMPTY;
      for (SetValue part : parts) {
        all = merge(all, part.explicit());
      }
      return all;
    }
    ValueList all = new ValueList(parts.size());
    for (SetValue part : parts) {
      for (Value element : part.explicit().elements) {
        all.add(element);
      }
    }
    return FiniteSet.of(all.toArray());
  }

  static FiniteSet listedFilter(SetValue base, Predicate<Value> test) {
    SetValue elements = base.enumerated();
    int size = elements.size();
    ValueList kept = new ValueList(size);
    for (int i = 0; i < size; i++) {
      Value element = elements.get(i);
      if (test.test(element)) {
        kept.add(element);
      }
    }
    return FiniteSet.ofSorted(kept.toArray());
  }

  private static FiniteSet keep(FiniteSet set, SetValue other, boolean inOther) {
    Value[] kept = new Value[set.elements.length];
    int size = 0;
    for (Value element : set.elements) {
      if (other.contains(element) == inOther) {
        kept[size++] = element;
      }
    }
    return size == kept.length ? set : FiniteSet.ofSorted(Arrays.copyOf(kept, size));
  }

  private static FiniteSet merge(FiniteSet a, FiniteSet b) {
    Value[] x = a.elements;
    Value[] y = b.elements;
    if (x.length < y.length) {
      return merge(b, a);
    }
    if (y.length <= 1) {
      return y.length == 0 ? a : insert(a, y[0]);
    }
    Value[] merged = new Value[x.length + y.length];
    int i = 0;
    int j = 0;
    int size = 0;
    while (i < x.length || j < y.length) {
      int order = i == x.length ? 1 : j == y.length ? -1 : Order.compare(x[i], y[j]);
      merged[size++] = order <= 0 ? x[i++] : y[j];
      j += order >= 0 ? 1 : 0;
    }
    return size == x.length ? a : FiniteSet.ofSorted(Arrays.copyOf(merged, size));
  }

  private static FiniteSet insert(FiniteSet set, Value value) {
    int at = ~set.search(value);
    if (at < 0) {
      return set;
    }
    Value[] grown = new Value[set.elements.length + 1];
    System.arraycopy(set.elements, 0, grown, 0, at);
    grown[at] = value;
    System.arraycopy(set.elements, at, grown, at + 1, set.elements.length - at);
    FiniteSet result = FiniteSet.ofSorted(grown);
    // A set of messages grows by one at each step: its hash follows from the old one.
    if (set.high != 0 && set.low != 0 && set.elements.length > 4) {
      result.high = set.high + Hashes.highTerm(Hashes.SET, value.high());
      result.low = set.low + Hashes.lowTerm(Hashes.SET, value.low());
    }
    return result;
  }
}
