package fathom.tla.stdlib.natives;

import fathom.tla.value.EvalError;
import fathom.tla.value.InfiniteSet;
import fathom.tla.value.Interval;
import fathom.tla.value.SetValue;

/** {@code Naturals} and {@code Integers}. Integers have 32 bits, and overflow is an error. */
public final class IntegersModule {
  private IntegersModule() {}

  public static SetValue nat() {
    return InfiniteSet.NAT;
  }

  public static SetValue integers() {
    return InfiniteSet.INT;
  }

  public static int plus(int a, int b) {
    return narrow((long) a + b, a, "+", b);
  }

  public static int minus(int a, int b) {
    return narrow((long) a - b, a, "-", b);
  }

  public static int times(int a, int b) {
    return narrow((long) a * b, a, "*", b);
  }

  public static int negate(int a) {
    return minus(0, a);
  }

  public static int divide(int a, int b) {
    if (b == 0) {
      throw new EvalError("division by zero in " + a + " \\div 0");
    }
    return narrow(Math.floorDiv((long) a, b), a, "\\div", b);
  }

  public static int modulo(int a, int b) {
    if (b <= 0) {
      throw new EvalError("the divisor of " + a + " % " + b + " is not positive");
    }
    return Math.floorMod(a, b);
  }

  public static int power(int base, int exponent) {
    if (exponent < 0 || (exponent == 0 && base == 0)) {
      throw new EvalError(base + " ^ " + exponent + " is not defined");
    }
    // Any base but -1, 0 and 1 overflows within 32 steps, and those three repeat.
    int steps = exponent > 33 ? 32 + exponent % 2 : exponent;
    int result = 1;
    for (int i = 0; i < steps; i++) {
      result = narrow((long) result * base, base, "^", exponent);
    }
    return result;
  }

  public static boolean less(int a, int b) {
    return a < b;
  }

  public static boolean greater(int a, int b) {
    return a > b;
  }

  public static boolean atMost(int a, int b) {
    return a <= b;
  }

  public static boolean atLeast(int a, int b) {
    return a >= b;
  }

  public static Interval interval(int from, int to) {
    return new Interval(from, to);
  }

  private static int narrow(long result, int a, String operator, int b) {
    if (result != (int) result) {
      throw overflow(a, operator, b);
    }
    return (int) result;
  }

  private static EvalError overflow(int a, String operator, int b) {
    return new EvalError(a + " " + operator + " " + b + " overflows a 32-bit integer");
  }
}
