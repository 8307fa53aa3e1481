package fathom.model.library;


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

  public static int shiftR(int number, int positions) {
    return number >>> positions;
  }
}
