package fathom.tla.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set or function of the current state, or a few changes away from one, that is read one key at a
 * time. Each method reads as little of the state as it can, which keeps the memo's keys short. An
 * element of a set is a key with the value {@code TRUE}.
 */
public interface Entries {
  /** Whether this is a set, and not a function. */
  boolean isSet();

  /**
   * Whether this object stands for the same part of every current state, with no changes of a run's
   * own.
   */
  default boolean isOfState() {
    return false;
  }

  /** Returns the value at a key, or null if there is none. */
  @Nullable Value find(Value key);

  /**
   * Returns the entries with a key given a value, or removed. Returns null if that takes the whole
   * value.
   */
  @Nullable Entries with(Value key, @Nullable Value value);

  /** Returns the keys at which it may differ from others that it was made from, or else null. */
  default @Nullable List<Value> keysChangedFrom(Entries original) {
    return null;
  }

  int size();

  /** Returns the set of the keys, which may itself be read one key at a time. */
  SetValue domain();

  FiniteSet listKeys();

  /** Returns the whole set or function. */
  Value list();

  /** Compares them as functions, or returns null if that takes the whole values. */
  default @Nullable Boolean isEqualTo(Entries other) {
    return null;
  }

  /** Whether it is known, without reading the whole, that all values are positive integers. */
  default boolean isSurelyBag() {
    return false;
  }

  /** Returns the sum of the values, or -1 if that takes the whole value. */
  default int bagSize() {
    return -1;
  }

  /** Returns the entries behind a value, unless it has none or has been listed. */
  static @Nullable Entries of(Value value) {
    if (value instanceof EntrySet set) {
      return set.isListed() ? null : set.entries;
    }
    return value instanceof EntryFunction function && !function.isListed()
        ? function.entries
        : null;
  }

  /** Does the same for a function alone. The set of its keys has the same entries behind it. */
  static @Nullable Entries ofFunction(Value value) {
    return value instanceof EntryFunction ? of(value) : null;
  }

  /** Returns them as a value. */
  default Value asValue() {
    return isSet() ? new EntrySet(this) : new EntryFunction(this);
  }
}
