package fathom.tla.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The operations on sets. A result stays symbolic unless it is no larger than listed operands. */
public final class Sets {
  private static final int SMALL_INTERVAL = 1 << 16;

  private Sets() {}

  /** Whether going through the set costs no more than having made it. */
  public static boolean isCheap(SetValue set) {
    return set instanceof FiniteSet
        || set instanceof EntrySet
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

  /** Lists a set, unless it is large. Either way, one that cannot be listed is an error. */
  public static SetValue listedIfSmall(SetValue set) {
    return set.hasMoreThan(SMALL_INTERVAL) ? set : set.explicit();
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

  static boolean containsAll(Value[] values, SetValue set) {
    for (Value value : values) {
      if (!contains(value, set)) {
        return false;
      }
    }
    return true;
  }

  public static boolean isSubset(SetValue a, SetValue b) {
    if (a instanceof FiniteSet listed) {
      return containsAll(listed.elements, b);
    }
    if (a instanceof PowerSet x && b instanceof PowerSet y) {
      return isSubset(x.base, y.base);
    }
    if (a instanceof Interval x && (b instanceof Interval || b == InfiniteSet.NAT)) {
      return x.from > x.to || (b.contains(IntValue.of(x.from)) && b.contains(IntValue.of(x.to)));
    }
    if (a.isEnumerable()
        && UnindexedSet.effortOf(a) > SymbolicSet.KEPT_SIZE
        && isSubsetByParts(a, b)) {
      return true;
    }
    Elements elements = a.elements();
    Value element;
    for (int index = 0; (element = elements.next(index)) != null; index++) {
      if (!b.contains(element)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether it follows from how two sets are built that one is in the other. False says nothing.
   */
  private static boolean isSubsetByParts(SetValue a, SetValue b) {
    if (a == b || (a instanceof FilteredSet filtered && isSubsetByParts(filtered.base, b))) {
      return true;
    } else if (a instanceof UnionSet union) {
      return union.parts.stream().allMatch(part -> isSubset(part, b));
    } else if (b instanceof UnionSet union) {
      return union.parts.stream().anyMatch(part -> isSubsetByParts(a, part));
    } else if (a instanceof Interval x && b instanceof Interval y) {
      return y.from <= x.from && x.to <= y.to;
    } else if (a instanceof Interval x) {
      return b == InfiniteSet.INT || (b == InfiniteSet.NAT && x.from >= 0);
    } else if (a instanceof PowerSet x && b instanceof PowerSet y) {
      return isSurelySubset(x.base, y.base);
    } else if (a instanceof KSubsetSet x && b instanceof PowerSet y) {
      return isSurelySubset(x.base, y.base);
    } else if (a instanceof KSubsetSet x && b instanceof KSubsetSet y) {
      return x.subsetSize == y.subsetSize && isSurelySubset(x.base, y.base);
    } else if (a instanceof FunctionSet x && b instanceof FunctionSet y) {
      return ValueOrder.equal(x.domain, y.domain) && isSurelySubset(x.range, y.range);
    } else if (a instanceof FunctionSet x && b instanceof SequenceSet y) {
      return x.domain instanceof Interval keys && keys.from == 1 && isSurelySubset(x.range, y.base);
    }
    return a instanceof ProductSet x
        && b instanceof ProductSet y
        && x.ranges.hasDomainOf(y.ranges)
        && IntStream.range(0, x.ranges.values.length)
            .allMatch(
                i -> isSurelySubset((SetValue) x.ranges.values[i], (SetValue) y.ranges.values[i]));
  }

  /** A part may hold values that cannot be compared, and that no element of the whole has. */
  private static boolean isSurelySubset(SetValue a, SetValue b) {
    try {
      return isSubset(a, b);
    } catch (EvalError e) {
      return false;
    }
  }

  public static SetValue cup(SetValue a, SetValue b) {
    if (isCheap(a) && isCheap(b)) {
      SetValue grown =
          b instanceof EntrySet && !(a instanceof EntrySet)
              ? EntrySet.changed(b, a, true)
              : EntrySet.changed(a, b, true);
      return grown != null ? grown : merge(a.explicit(), b.explicit());
    }
    // As in TLC, the listed part is asked first, so "none" is in Nat \cup {"none"}.
    return new UnionSet(isCheap(b) ? List.of(b, a) : List.of(a, b));
  }

  public static SetValue cap(SetValue a, SetValue b) {
    if (isCheap(a) && !(a instanceof EntrySet && b instanceof FiniteSet)) {
      return keep(a.explicit(), b, true);
    }
    if (isCheap(b)) {
      return keep(b.explicit(), a, true);
    }
    if (a instanceof Interval x && b instanceof Interval y) {
      return new Interval(Math.max(x.from, y.from), Math.min(x.to, y.to));
    }
    return a.isEnumerable() || !b.isEnumerable()
        ? new FilteredSet(a, b::contains, b.isPlainData())
        : new FilteredSet(b, a::contains, a.isPlainData());
  }

  public static SetValue minus(SetValue a, SetValue b) {
    SetValue shrunk = EntrySet.changed(a, b, false);
    if (shrunk != null) {
      return shrunk;
    }
    return isCheap(a) ? keep(a.explicit(), b, false) : new FilteredSet(a, b);
  }

  public static SetValue union(SetValue sets) {
    return sets instanceof PowerSet power ? power.base : unionOf(sets.explicit().elements);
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

  static FiniteSet listedFilter(Elements elements, Predicate<Value> test) {
    ValueList kept = new ValueList(16);
    Value element;
    for (int index = 0; (element = elements.next(index)) != null; index++) {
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
      int order = i == x.length ? 1 : j == y.length ? -1 : ValueOrder.compare(x[i], y[j]);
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
      grown[at] = value.settled();
      result.high = set.high + Hashes.highTerm(Hashes.SET, value.high());
      result.low = set.low + Hashes.lowTerm(Hashes.SET, value.low());
    }
    return result;
  }
}
