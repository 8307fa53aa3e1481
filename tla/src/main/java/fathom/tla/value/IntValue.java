package fathom.tla.value;

/** A 32-bit integer. */
public final class IntValue extends Value {
  private static final int LEAST_CACHED = -128;
  private static final IntValue[] CACHE = new IntValue[4096];

  static {
    for (int i = 0; i < CACHE.length; i++) {
      CACHE[i] = new IntValue(i + LEAST_CACHED);
    }
  }

  public final int number;

  private IntValue(int number) {
    this.number = number;
  }

  public static IntValue of(int number) {
    int index = number - LEAST_CACHED;
    return index >= 0 && index < CACHE.length ? CACHE[index] : new IntValue(number);
  }
}
