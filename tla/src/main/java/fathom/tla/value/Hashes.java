package fathom.tla.value;

/**
 * Hashes of values, in two independent 64-bit lanes, from content alone.
 *
 * <p>A set or function hashes to a sum with one term for each element, so order does not matter and
 * the hash of a permuted value needs no sorting. Each term passes through a full-width mix, which
 * keeps nested sums from cancelling. Stored fingerprints depend on every constant here.
 */
public final class Hashes {
  private static final long BOOL = 0x243f6a8885a308d3L;
  private static final long INT = 0x13198a2e03707344L;
  private static final long STRING = 0xa4093822299f31d0L;
  private static final long MODEL_VALUE = 0x082efa98ec4e6c89L;
  public static final long SET = 0x452821e638d01377L;
  public static final long FUNCTION = 0xbe5466cf34e90c6cL;

  private Hashes() {}

  /** Returns the first lane's term for a value at a position, both given by their hashes. */
  public static long highTerm(long position, long value) {
    long x = position * 0x9e3779b97f4a7c15L + value;
    x = (x ^ (x >>> 30)) * 0xbf58476d1ce4e5b9L;
    x = (x ^ (x >>> 27)) * 0x94d049bb133111ebL;
    return x ^ (x >>> 31);
  }

  /** Returns the second lane's term. */
  public static long lowTerm(long position, long value) {
    long x = position * 0xd1342543de82ef95L + value;
    x = (x ^ (x >>> 33)) * 0xff51afd7ed558ccdL;
    x = (x ^ (x >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return x ^ (x >>> 33);
  }

  /** Hashes a value, and returns the one that keeps the hash: see {@link Value#settled}. */
  static Value fill(Value given) {
    Value value = given.settled();
    if (value != given && value.high != 0 && value.low != 0) {
      return value;
    }
    if (value instanceof FunctionValue function) {
      fill(function);
    } else if (value instanceof FiniteSet set) {
      long high = SET;
      long low = SET;
      for (int i = 0; i < set.elements.length; i++) {
        Value element = settle(set.elements, i);
        high += highTerm(SET, element.high());
        low += lowTerm(SET, element.low());
      }
      store(set, high, low);
    } else if (value instanceof IntValue integer) {
      store(value, highTerm(INT, integer.number), lowTerm(INT, integer.number));
    } else if (value instanceof Atom atom) {
      fill(atom);
    } else if (value instanceof BoolValue) {
      int bit = value == BoolValue.TRUE ? 1 : 0;
      store(value, highTerm(BOOL, bit), lowTerm(BOOL, bit));
    } else {
      Value explicit = value.explicit();
      store(value, explicit.high(), explicit.low());
    }
    return value;
  }

  /** Tables keep hashed values for later states, so a part that reads this one is replaced. */
  private static Value settle(Value[] parts, int index) {
    Value part = parts[index].settled();
    if (part != parts[index]) {
      parts[index] = part;
    }
    return part;
  }

  private static void fill(FunctionValue function) {
    long high = FUNCTION;
    long low = FUNCTION;
    Value[] values = function.values;
    for (int i = 0; i < values.length; i++) {
      Value key = function.keys == null ? function.key(i) : settle(function.keys.elements, i);
      Value value = settle(values, i);
      high += highTerm(key.high(), value.high());
      low += lowTerm(key.low(), value.low());
    }
    store(function, high, low);
  }

  private static void fill(Atom atom) {
    long high = atom instanceof StringValue ? STRING : MODEL_VALUE;
    long low = high;
    for (int i = 0; i < atom.text.length(); i++) {
      high = highTerm(high, atom.text.charAt(i));
      low = lowTerm(low, atom.text.charAt(i));
    }
    store(atom, high, low);
  }

  private static void store(Value value, long high, long low) {
    value.high = high;
    value.low = low;
  }
}
