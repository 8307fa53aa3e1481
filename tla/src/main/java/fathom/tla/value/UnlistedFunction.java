package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/** A function that gives its values one at a time, until something needs them all. */
public abstract sealed class UnlistedFunction extends Value permits LazyFunction, EntryFunction {
  /** Returns the value at a key, or null outside the domain. */
  abstract @Nullable Value find(Value key);

  abstract SetValue domain();

  @Override
  public abstract FunctionValue explicit();
}
