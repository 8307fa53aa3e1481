package fathom.tla.value;

import java.util.Arrays;

/** Collects the values of a set or function as a loop makes them. */
public final class ValueList {
  private Value[] values;
  private int size;

  public ValueList(int expectedSize) {
    values = new Value[Math.min(expectedSize, 1024)];
  }

  public void add(Value value) {
    if (size == values.length) {
      grow();
    }
    values[size++] = value;
  }

  /** Adds an element of a set. A long list drops its duplicates before it grows. */
  public void addElement(Value value) {
    if (size == values.length && size >= SymbolicSet.KEPT_SIZE) {
      Value[] distinct = FiniteSet.of(values).elements;
      size = distinct.length;
      System.arraycopy(distinct, 0, values, 0, size);
      if (size > values.length / 2 && values.length < SetValue.MAX_LISTED) {
        values = Arrays.copyOf(values, Math.min(size * 2, SetValue.MAX_LISTED));
      } else if (size > values.length - values.length / 16) {
        // Sorting again for every few elements would never end.
        throw tooMany();
      }
    }
    add(value);
  }

  /** Returns the values. Nothing may be added afterwards. */
  public Value[] toArray() {
    return size == values.length ? values : Arrays.copyOf(values, size);
  }

  private void grow() {
    if (size >= SetValue.MAX_LISTED) {
      throw tooMany();
    }
    values = Arrays.copyOf(values, Math.min(size * 2 + 4, SetValue.MAX_LISTED));
  }

  private static EvalError tooMany() {
    return new EvalError(
        "too many elements to hold in memory: the limit is " + SetValue.MAX_LISTED);
  }
}
