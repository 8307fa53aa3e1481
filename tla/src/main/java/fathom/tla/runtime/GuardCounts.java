package fathom.tla.runtime;

import fathom.tla.value.EvalError;

/** Arithmetic on the number of ways in which a guard holds. A counter is an array of one number. */
public final class GuardCounts {
  private GuardCounts() {}

  public static int[] newCounter(int ways) {
    return new int[] {ways};
  }

  public static int total(int[] counter) {
    return counter[0];
  }

  /** Adds the ways of one witness, and returns false so that the loop goes on. */
  public static boolean addWitness(int[] counter, int ways) {
    counter[0] = addWays(counter[0], ways);
    return false;
  }

  /** Multiplies by the ways of one instance, and returns whether that ends the loop. */
  public static boolean multiplyInstance(int[] counter, int ways) {
    counter[0] = multiplyWays(counter[0], ways);
    return ways == 0;
  }

  public static int addWays(int a, int b) {
    return limitWays((long) a + b);
  }

  public static int multiplyWays(int a, int b) {
    return limitWays((long) a * b);
  }

  private static int limitWays(long ways) {
    if (ways > Integer.MAX_VALUE) {
      throw EvalError.unsupported("a guard that holds in more than 2^31 ways");
    }
    return (int) ways;
  }
}
