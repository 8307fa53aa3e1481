package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/**
 * An immutable TLA+ value. Equal values have equal hashes and the same place in the order, whatever
 * their representation.
 *
 * <p>{@link #equals} compares the 128-bit hashes and suits hash tables. A spec's {@code =} is
 * {@link ValueOrder#equal}, which also refuses values that cannot be compared.
 */
public abstract sealed class Value
    permits BoolValue, IntValue, Atom, SetValue, FunctionValue, UnlistedFunction {
  // Each half is cached by itself, with 0 for "not yet", so that threads may race to fill them.
  long high;
  long low;

  /** Returns the first half of the hash. */
  public final long high() {
    return high != 0 ? high : Hashes.fill(this).high;
  }

  /** Returns the second half of the hash, which is independent of the first. */
  public final long low() {
    return low != 0 ? low : Hashes.fill(this).low;
  }

  /** A value that has a hash no longer reads any state, in any of its parts. */
  public final boolean isHashed() {
    return high != 0;
  }

  /** Returns an equal value that lists its elements, if this is a set or a function. */
  public Value explicit() {
    return this;
  }

  /**
   * Returns this value, or its list if it is a set whose rule may read the state. Listing such a
   * set need not list its parts: an empty product has only asked its factors for their sizes.
   */
  final Value settled() {
    return this instanceof SymbolicSet && !isPlainData() ? explicit() : this;
  }

  /** Whether it is known, without looking inside, that hashing this value lists nothing. */
  public final boolean isCheapToHash() {
    return isHashed()
        || this instanceof IntValue
        || this instanceof Atom
        || this instanceof BoolValue;
  }

  /** Whether using this value never runs a spec's code, so that threads may share it. */
  public boolean isPlainData() {
    return true;
  }

  /** A value that has been hashed is listed throughout, so there is no need to look inside. */
  static boolean arePlainData(Value[] values) {
    for (Value value : values) {
      if (!value.isHashed() && !value.isPlainData()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Value value && high() == value.high() && low() == value.low());
  }

  @Override
  public final int hashCode() {
    return (int) high();
  }

  @Override
  public final String toString() {
    return ValuePrinter.text(this);
  }
}
