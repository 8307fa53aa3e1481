package fathom.tla.stdlib.natives;

import fathom.tla.value.EvalError;

/** {@code Combinatorics}. The definition of {@code choose} overflows from 13 on. */
public final class CombinatoricsModule {
  private CombinatoricsModule() {}

  public static int choose(int n, int k) {
    if (n < 0 || k < 0) {
      throw new EvalError("choose(" + n + ", " + k + ") is not defined");
    }
    long ways = k <= n ? 1 : 0;
    for (int i = 0; i < Math.min(k, n - k); i++) {
      ways = ways * (n - i) / (i + 1);
      if (ways > Integer.MAX_VALUE) {
        throw new EvalError("choose(" + n + ", " + k + ") overflows a 32-bit integer");
      }
    }
    return (int) ways;
  }
}
