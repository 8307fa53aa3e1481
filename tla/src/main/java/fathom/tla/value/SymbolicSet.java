package fathom.tla.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set that is listed only when something needs its elements. */
public abstract sealed class SymbolicSet extends SetValue
    permits Interval,
        PowerSet,
        ProductSet,
        FunctionSet,
        SequenceSet,
        InfiniteSet,
        KSubsetSet,
        PermutationSet,
        EntrySet,
        DivertedSet,
        UnindexedSet {
  /** Up to this size, a set that is gone through more than once keeps its list. */
  static final int KEPT_SIZE = 1 << 17;

  private @Nullable FiniteSet listed;
  private boolean wasEnumerated;

  /** Returns the size, or {@link Long#MAX_VALUE} if it is at least that. */
  long count() {
    return explicit().size();
  }

  /** Returns the size, or any number from the limit up if it is at least that. */
  long countUpTo(long limit) {
    return count();
  }

  /** Starts a pass that computes each element when it is asked for. */
  Elements stream() {
    return explicit();
  }

  FiniteSet list() {
    long count = count();
    if (count > MAX_LISTED) {
      throw tooLarge("hold in memory", MAX_LISTED);
    }
    Value[] elements = new Value[(int) count];
    Arrays.setAll(elements, stream()::next);
    return FiniteSet.ofSorted(elements);
  }

  /** Whether the pass that is about to start is better made over the list. */
  boolean prefersList() {
    boolean isRepeated = wasEnumerated;
    wasEnumerated = true;
    return isRepeated && count() <= KEPT_SIZE;
  }

  @Override
  public Elements elements() {
    FiniteSet set = listed;
    if (set != null) {
      return set;
    }
    requireEnumerable();
    return prefersList() ? explicit() : stream();
  }

  /** Whether {@link #count} and {@link #get} work without the list. */
  private boolean isIndexed() {
    return !(this instanceof UnindexedSet || this instanceof SequenceSet);
  }

  @Override
  public final int size() {
    requireEnumerable();
    long count = count();
    if (count > Integer.MAX_VALUE) {
      throw tooLarge("count", Integer.MAX_VALUE);
    }
    return (int) count;
  }

  @Override
  public final boolean hasMoreThan(int count) {
    requireEnumerable();
    return countUpTo(count + 1L) > count;
  }

  @Override
  public Value get(int index) {
    return explicit().get(index);
  }

  @Override
  public SetValue enumerated() {
    requireEnumerable();
    return listed == null && isIndexed() && !prefersList() ? this : explicit();
  }

  @Override
  public final FiniteSet explicit() {
    FiniteSet set = listed;
    if (set == null) {
      requireEnumerable();
      set = list();
      listed = set;
    }
    return set;
  }

  final void keep(FiniteSet list) {
    listed = list;
  }

  final boolean isListed() {
    return listed != null;
  }

  /** Answers membership for a value of the wrong kind, which only a model value may be. */
  final boolean containsOtherKind(Value value) {
    if (ValueOrder.isUntypedModelValue(value)) {
      return false;
    }
    throw new EvalError(
        "cannot tell whether " + ValuePrinter.brief(value) + " is in " + ValuePrinter.brief(this));
  }

  private void requireEnumerable() {
    if (!isEnumerable()) {
      throw new EvalError("cannot list the elements of " + ValuePrinter.brief(this));
    }
  }

  private EvalError tooLarge(String verb, int limit) {
    return new EvalError(
        "%s is too large to %s: the limit is %s elements"
            .formatted(ValuePrinter.brief(this), verb, limit));
  }

  /** Whether a set is known to be infinite. Some that cannot be listed are not. */
  public static boolean isSurelyInfinite(SetValue set) {
    if (set instanceof PowerSet power) {
      return isSurelyInfinite(power.base);
    } else if (set instanceof KSubsetSet subsets) {
      return subsets.subsetSize > 0 && isSurelyInfinite(subsets.base);
    } else if (set instanceof SequenceSet sequences) {
      return surelyHasMoreThan(sequences.base, 0);
    } else if (set instanceof UnionSet union) {
      return union.parts.stream().anyMatch(SymbolicSet::isSurelyInfinite);
    } else if (set instanceof ProductSet product) {
      return !product.isEnumerable()
          && Arrays.stream(product.ranges.values).allMatch(r -> surelyHasMoreThan((SetValue) r, 0));
    } else if (set instanceof FunctionSet functions) {
      return (isSurelyInfinite(functions.range) && surelyHasMoreThan(functions.domain, 0))
          || (isSurelyInfinite(functions.domain) && surelyHasMoreThan(functions.range, 1));
    } else if (set instanceof FilteredSet filtered) {
      return filtered.dropsFinitelyMany && isSurelyInfinite(filtered.base);
    }
    return set instanceof InfiniteSet && set != InfiniteSet.ANY;
  }

  private static boolean surelyHasMoreThan(SetValue set, int count) {
    return set.isEnumerable() ? set.hasMoreThan(count) : isSurelyInfinite(set);
  }

  static long countOf(SetValue set) {
    return set instanceof SymbolicSet symbolic ? symbolic.count() : set.size();
  }
}
