package fathom.tla.value;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function that lists its values: also a record, a tuple or a sequence. */
public final class FunctionValue extends Value {
  public static final FunctionValue EMPTY = new FunctionValue(null, new Value[0]);

  /** The domain, or null exactly when it is {@code 1..n}. */
  public final @Nullable FiniteSet keys;

  /** The values, in the order of their keys. No one may change the array. */
  public final Value[] values;

  /**
   * The set in which it was last found. Type checks ask the same of shared records in each state.
   */
  @Nullable SetValue container;

  private FunctionValue(@Nullable FiniteSet keys, Value[] values) {
    this.keys = keys;
    this.values = values;
  }

  /** Takes over an array as a sequence. */
  public static FunctionValue tuple(Value... values) {
    return new FunctionValue(null, values);
  }

  /** Takes over an array that holds a value for each element of the domain, in order. */
  public static FunctionValue of(SetValue domain, Value[] values) {
    int size = values.length;
    boolean isSequence =
        size == 0
            || (domain.get(0) instanceof IntValue first
                && first.number == 1
                && domain.get(size - 1) instanceof IntValue last
                && last.number == size);
    return new FunctionValue(isSequence ? null : domain.explicit(), values);
  }

  /** Makes a function from a map, in any order. */
  public static FunctionValue of(Map<? extends Value, ? extends Value> pairs) {
    FiniteSet keys = FiniteSet.of(pairs.keySet().toArray(new Value[0]));
    return of(keys, Arrays.stream(keys.elements).map(pairs::get).toArray(Value[]::new));
  }

  /** Takes over an array as the values of a function with this one's domain. */
  public FunctionValue withValues(Value[] others) {
    return new FunctionValue(keys, others);
  }

  public boolean isSequence() {
    return keys == null;
  }

  public boolean isRecord() {
    return keys != null && keys.elements[0] instanceof StringValue;
  }

  public SetValue domain() {
    return keys == null ? new Interval(1, values.length) : keys;
  }

  public boolean hasDomainOf(FunctionValue other) {
    if (values.length != other.values.length) {
      return false;
    }
    if (keys == other.keys) {
      return true;
    }
    return keys != null && other.keys != null && keys.equals(other.keys);
  }

  public Value key(int index) {
    return keys == null ? IntValue.of(index + 1) : keys.elements[index];
  }

  /** Returns the position of a key, or a negative number. */
  public int indexOf(Value key) {
    if (keys != null) {
      return keys.indexOf(key);
    }
    if (key instanceof IntValue integer) {
      return integer.number >= 1 && integer.number <= values.length ? integer.number - 1 : -1;
    }
    return domain().contains(key) ? 0 : -1;
  }

  public FunctionValue with(int index, Value value) {
    if (values[index] == value) {
      return this;
    }
    Value[] changed = values.clone();
    changed[index] = value;
    return new FunctionValue(keys, changed);
  }

  @Override
  public boolean isPlainData() {
    return (keys == null || keys.isPlainData()) && arePlainData(values);
  }
}
