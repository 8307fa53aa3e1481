package fathom.model.value;

import java.util.SplittableRandom;

/** {@code SUBSET base}. */
public final class PowerSet extends SymbolicSet {
  final SetValue base;

  public PowerSet(SetValue base) {
    this.base = base;
  }

  @Override
  public boolean contains(Value value) {
    return Sets.isSubset(Values.asSet(value), base);
  }

  @Override
  public boolean isEnumerable() {
    return base.isEnumerable();
  }

  @Override
  boolean isIndexed() {
    return true;
  }

  @Override
  long count() {
    long bits = countOf(base);
    return bits < 63 ? 1L << bits : Long.MAX_VALUE;
  }

  /** Counts past the smaller subsets, and then past those that start with earlier elements. */
  @Override
  public Value get(int index) {
    int n = base.size();
    long rest = index;
    int size = 0;
    for (long ofSize = 1; rest >= ofSize; size++) {
      rest -= ofSize;
      ofSize = ofSize * (n - size) / (size + 1);
    }
    Value[] subset = new Value[size];
    for (int i = 0, taken = 0; taken < size; i++) {
      long startingHere = binomial(n - i - 1, size - taken - 1);
      if (rest < startingHere) {
        subset[taken++] = base.get(i);
      } else {
        rest -= startingHere;
      }
    }
    return FiniteSet.ofSorted(subset);
  }

  @Override
  public Value pick(SplittableRandom random) {
    return Sets.listedFilter(base, element -> random.nextBoolean());
  }

  @Override
  public boolean isPlainData() {
    return base.isPlainData();
  }

  private static long binomial(int n, int k) {
    long result = 1;
    for (int i = 0; i < k; i++) {
      result = result * (n - i) / (i + 1);
    }
    return result;
  }
}
