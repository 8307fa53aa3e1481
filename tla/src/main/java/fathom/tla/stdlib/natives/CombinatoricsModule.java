package fathom.tla.stdlib.natives;

import fathom.tla.value.EvalError;
import fathom.tla.value.KSubsetSet;

/** {@code Combinatorics}. The definition of {@code choose} overflows from 13 on. */
public final class CombinatoricsModule {
  private CombinatoricsModule() {}

  public static int choose(int n, int k) {
    if (n < 0 || k < 0) {
      throw new EvalError("choose(" + n + ", " + k + ") is not defined");
    }
    long count = KSubsetSet.binomial(n, k);
    if (count > Integer.MAX_VALUE) {
      throw new EvalError("choose(" + n + ", " + k + ") overflows a 32-bit integer");
    }
    return (int) count;
  }
}
