package fathom.tla.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The subsets of a set that have one size. */
public final class KSubsetSet extends SymbolicSet {
  final SetValue base;
  final int subsetSize;

  /** Makes the set, for a size of at least 0. */
  public KSubsetSet(int subsetSize, SetValue base) {
    this.base = base;
    this.subsetSize = subsetSize;
  }

  @Override
  public boolean contains(Value value) {
    if (!(value instanceof SetValue set)) {
      return containsOtherKind(value);
    }
    return !set.hasMoreThan(subsetSize) && set.size() == subsetSize && Sets.isSubset(set, base);
  }

  @Override
  public boolean isEnumerable() {
    return base.isEnumerable();
  }

  @Override
  long count() {
    return binomial(base.size(), subsetSize);
  }

  @Override
  public Value get(int index) {
    return subsetAt(base, subsetSize, index);
  }

  @Override
  Elements stream() {
    return new Subsets(base, subsetSize, subsetSize);
  }

  @Override
  public boolean isPlainData() {
    return base.isPlainData();
  }

  /** Finds a subset by its position, counting past those that start with earlier elements. */
  static FiniteSet subsetAt(SetValue base, int size, long position) {
    int n = base.size();
    long rest = position;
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

  /** Returns {@code n} choose {@code k}. Past 2^32 it may return {@link Long#MAX_VALUE}. */
  public static long binomial(int n, int k) {
    long result = k > n ? 0 : 1;
    for (int i = 0; i < Math.min(k, n - k); i++) {
      if (result > 1L << 32) {
        return Long.MAX_VALUE;
      }
      result = result * (n - i) / (i + 1);
    }
    return result;
  }

  /** Goes through the subsets of a range of sizes: by size, and then by their first elements. */
  static final class Subsets implements Elements {
    private final SetValue base;
    private final int baseSize;
    private final int largest;
    private int nextSize;

    /** The positions in the base of the last subset's elements. */
    private int[] positions = new int[0];

    Subsets(SetValue base, int smallest, int largest) {
      this.base = base.enumerated();
      baseSize = this.base.size();
      this.largest = Math.min(largest, baseSize);
      nextSize = smallest;
    }

    @Override
    public @Nullable Value next(int index) {
      int moved = positions.length - 1;
      while (moved >= 0 && positions[moved] == baseSize - positions.length + moved) {
        moved--;
      }
      if (moved >= 0) {
        positions[moved]++;
        for (int i = moved + 1; i < positions.length; i++) {
          positions[i] = positions[i - 1] + 1;
        }
      } else if (nextSize <= largest) {
        positions = new int[nextSize++];
        Arrays.setAll(positions, i -> i);
      } else {
        return null;
      }
      Value[] subset = new Value[positions.length];
      for (int i = 0; i < subset.length; i++) {
        subset[i] = base.get(positions[i]);
      }
      return FiniteSet.ofSorted(subset);
    }
  }
}
