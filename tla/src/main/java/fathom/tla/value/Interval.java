package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/** {@code from..to}. */
public final class Interval extends SymbolicSet implements Elements {
  public final int from;
  public final int to;

  public Interval(int from, int to) {
    this.from = from;
    this.to = to;
  }

  @Override
  public boolean contains(Value value) {
    if (value instanceof IntValue integer) {
      return from <= integer.number && integer.number <= to;
    }
    return from <= to && containsOtherKind(value);
  }

  @Override
  public boolean isEnumerable() {
    return true;
  }

  @Override
  long count() {
    return Math.max(0, (long) to - from + 1);
  }

  @Override
  public Value get(int index) {
    return IntValue.of(from + index);
  }

  @Override
  public SetValue enumerated() {
    return this;
  }

  @Override
  public Elements elements() {
    // size() refuses an interval so large that the index of a pass would overflow.
    return size() == 0 ? FiniteSet.EMPTY : this;
  }

  @Override
  Elements stream() {
    return elements();
  }

  @Override
  public @Nullable Value next(int index) {
    return index <= to - from ? IntValue.of(from + index) : null;
  }
}
