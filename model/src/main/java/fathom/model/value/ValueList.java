package fathom.model.value;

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

  /** Returns the values. Nothing may be added afterwards. */
  public Value[] toArray() {
    return size == values.length ? values : Arrays.copyOf(values, size);
  }

  private void grow() {
    if (size >= SetValue.MAX_LISTED) {
      throw new EvalError(
          "too many elements to hold in memory: the limit is " + SetValue.MAX_LISTED);
    }
    values = Arrays.copyOf(values, Math.min(size * 2 + 4, SetValue.MAX_LISTED));
  }
}
