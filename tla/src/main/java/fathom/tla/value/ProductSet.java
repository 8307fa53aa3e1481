package fathom.tla.value;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The functions that take each key into its own set: a set of records, or a Cartesian product. */
public final class ProductSet extends SymbolicSet {
  /** Maps each key to its set. */
  final FunctionValue ranges;

  public ProductSet(FunctionValue ranges) {
    for (Value range : ranges.values) {
      Values.asSet(range);
    }
    this.ranges = ranges;
  }

  @Override
  public boolean contains(Value value) {
    if (!ValueOrder.isFunction(value)) {
      return containsOtherKind(value);
    }
    FunctionValue function = Values.asFunction(value);
    if (!function.hasDomainOf(ranges)) {
      boolean isSameKind =
          ranges.isRecord()
              ? function.isRecord()
              : function.isSequence() || function.key(0) instanceof IntValue;
      return !isSameKind && function.values.length > 0 && containsOtherKind(value);
    }
    for (int i = 0; i < function.values.length; i++) {
      if (!range(i).contains(function.values[i])) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean isEnumerable() {
    boolean all = true;
    for (int i = 0; i < ranges.values.length; i++) {
      all &= range(i).isEnumerable();
    }
    return all || hasEmptyRange();
  }

  @Override
  long count() {
    if (hasEmptyRange()) {
      return 0;
    }
    long count = 1;
    for (int i = 0; i < ranges.values.length; i++) {
      long factor = countOf(range(i));
      count = factor != 0 && count > Long.MAX_VALUE / factor ? Long.MAX_VALUE : count * factor;
    }
    return count;
  }

  /** The last key varies fastest, which is TLC's order. */
  @Override
  public Value get(int index) {
    return combination(index, false);
  }

  /** Counts through the elements with the first or the last key varying fastest. */
  public Value combination(int index, boolean isFirstFastest) {
    Value[] values = new Value[ranges.values.length];
    int rest = index;
    for (int digit = 0; digit < values.length; digit++) {
      int i = isFirstFastest ? digit : values.length - 1 - digit;
      SetValue range = range(i).enumerated();
      int size = range.size();
      values[i] = range.get(rest % size);
      rest /= size;
    }
    return ranges.withValues(values);
  }

  @Override
  Elements stream() {
    return hasEmptyRange() ? FiniteSet.EMPTY : new Combinations();
  }

  @Override
  public Value pick(SplittableRandom random) {
    Value[] values = new Value[ranges.values.length];
    Arrays.setAll(values, i -> range(i).pick(random));
    return ranges.withValues(values);
  }

  @Override
  public boolean isPlainData() {
    return ranges.isPlainData();
  }

  private boolean hasEmptyRange() {
    for (Value range : ranges.values) {
      if (range == FiniteSet.EMPTY || (range instanceof Interval span && span.count() == 0)) {
        return true;
      }
    }
    return false;
  }

  private SetValue range(int index) {
    return (SetValue) ranges.values[index];
  }

  /** Keeps a pass open over each range, and starts it again when the one before it moves on. */
  private final class Combinations implements Elements {
    private final Value[] values = new Value[ranges.values.length];
    private final Elements[] passes = new Elements[values.length];
    private final int[] indices = new int[values.length];
    private boolean hasStarted;

    @Override
    public @Nullable Value next(int index) {
      int moved = -1;
      if (hasStarted) {
        moved = values.length - 1;
        while (moved >= 0 && !advance(moved)) {
          moved--;
        }
        if (moved < 0) {
          return null;
        }
      }
      hasStarted = true;
      for (int i = moved + 1; i < values.length; i++) {
        passes[i] = range(i).elements();
        indices[i] = 0;
        if (!advance(i)) {
          return null;
        }
      }
      return ranges.withValues(values.clone());
    }

    private boolean advance(int key) {
      Value value = passes[key].next(indices[key]++);
      if (value != null) {
        values[key] = value;
      }
      return value != null;
    }
  }
}
