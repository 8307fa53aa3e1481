package fathom.tla.stdlib.natives;

/** {@code Bitwise}. */
public final class BitwiseModule {
  private BitwiseModule() {}

  public static int and(int a, int b) {
    return a & b;
  }

  public static int or(int a, int b) {
    return a | b;
  }

  public static int xor(int a, int b) {
    return a ^ b;
  }

  /** Flips the bits up to the highest one that is set. As in TLC, a negative number gives 0. */
  public static int not(int number) {
    return number <= 0 ? 0 : ~number & (Integer.highestOneBit(number) - 1);
  }

  public static int shiftR(int number, int positions) {
    return number >>> positions;
  }
}
