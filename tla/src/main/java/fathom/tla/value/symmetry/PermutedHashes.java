package fathom.tla.value.symmetry;

import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hashes that values would have under each permutation of a group, worked out without building
 * the permuted values. It remembers recent compound values, since states share most of theirs.
 */
public final class PermutedHashes {
  private static final int REMEMBERED_LONGS = 1 << 18;

  private final List<Permutation> group;
  private final @Nullable Value[] known;
  private final long[][] hashes;

  public PermutedHashes(List<Permutation> group) {
    this.group = group;
    int size = Math.max(16, Integer.highestOneBit(REMEMBERED_LONGS / (2 * group.size() + 8)));
    known = new Value[size];
    hashes = new long[size][];
  }

  /** Returns the two halves of the hash for each permutation in turn. No one may change them. */
  public long[] of(Value value) {
    int at = value.hashCode() & (known.length - 1);
    if (!value.equals(known[at])) {
      long[] computed = compute(value.explicit());
      hashes[at] = computed;
      known[at] = value;
    }
    return hashes[at];
  }

  private long[] compute(Value value) {
    long[] sums = new long[2 * group.size()];
    if (value instanceof FiniteSet set) {
      Arrays.fill(sums, Hashes.SET);
      for (Value element : set.elements) {
        long[] child = of(element);
        for (int i = 0; i < sums.length; i += 2) {
          sums[i] += Hashes.highTerm(Hashes.SET, child[i]);
          sums[i + 1] += Hashes.lowTerm(Hashes.SET, child[i + 1]);
        }
      }
    } else if (value instanceof FunctionValue function) {
      Arrays.fill(sums, Hashes.FUNCTION);
      for (int at = 0; at < function.values.length; at++) {
        long[] key = of(function.key(at));
        long[] child = of(function.values[at]);
        for (int i = 0; i < sums.length; i += 2) {
          sums[i] += Hashes.highTerm(key[i], child[i]);
          sums[i + 1] += Hashes.lowTerm(key[i + 1], child[i + 1]);
        }
      }
    } else {
      for (int i = 0; i < sums.length; i += 2) {
        Value image = group.get(i / 2).apply(value);
        sums[i] = image.high();
        sums[i + 1] = image.low();
      }
    }
    return sums;
  }
}
