package fathom.tla.value;

import java.util.SplittableRandom;

/** A set: listed, or described by a rule that answers membership without listing it. */
public abstract sealed class SetValue extends Value permits FiniteSet, SymbolicSet {
  /** The most elements of a set that is held in memory as a list. */
  public static final int MAX_LISTED = 10_000_000;

  public abstract boolean contains(Value value);

  /** Whether the elements can be listed, given the time and the memory. */
  public abstract boolean isEnumerable();

  public abstract int size();

  /** Compares the size with a number, also where the size is too large to return. */
  public boolean hasMoreThan(int count) {
    return size() > count;
  }

  /** Returns a random element of a set that is not empty. */
  public Value pick(SplittableRandom random) {
    return get(random.nextInt(size()));
  }

  /** Returns the element at a position in TLC's order. */
  public abstract Value get(int index);

  /** Starts a pass over the elements, which does not list a large set. */
  public abstract Elements elements();

  /** Returns an equal set that is quick to use with {@link #get}. */
  public abstract SetValue enumerated();

  @Override
  public abstract FiniteSet explicit();
}
