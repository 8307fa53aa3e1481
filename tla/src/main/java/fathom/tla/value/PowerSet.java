package fathom.tla.value;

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
  long count() {
    long bits = base instanceof SymbolicSet symbolic ? symbolic.countUpTo(63) : base.size();
    return bits < 63 ? 1L << bits : Long.MAX_VALUE;
  }

  /** Counts past the smaller subsets first. */
  @Override
  public Value get(int index) {
    int n = base.size();
    long rest = index;
    int size = 0;
    for (long ofSize = 1; rest >= ofSize; size++) {
      rest -= ofSize;
      ofSize = ofSize * (n - size) / (size + 1);
    }
    return KSubsetSet.subsetAt(base, size, rest);
  }

  @Override
  Elements stream() {
    return new KSubsetSet.Subsets(base, 0, Integer.MAX_VALUE);
  }

  @Override
  public Value pick(SplittableRandom random) {
    return Sets.listedFilter(base.elements(), element -> random.nextBoolean());
  }

  @Override
  public boolean isPlainData() {
    return base.isPlainData();
  }
}
