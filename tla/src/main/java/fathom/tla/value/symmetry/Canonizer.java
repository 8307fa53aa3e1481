package fathom.tla.value.symmetry;

import fathom.tla.value.Value;
import java.util.List;

/**
 * Hashes a bag of values, so that two bags get the same hash exactly if a permutation of a symmetry
 * maps one to the other. No permuted value is built.
 *
 * <p>The values come in groups, such as those of one slot of a state. A group is prepared once, and
 * a bag that differs from the current one in a few groups is hashed at about the cost of those.
 *
 * @param <T> a prepared group
 */
public abstract class Canonizer<T> {
  /** The hash that was last worked out. */
  public long high;

  public int low;

  public abstract T prepare(List<Value> group);

  /** Returns about how much memory a prepared group holds. */
  public abstract long bytes(T group);

  /** Empties the current bag. */
  public abstract void clear();

  /** Takes a group out of the current bag, and puts another in. */
  public abstract void replace(T removed, T added);

  /**
   * Hashes the current bag as it would be with each group at an even position replaced by the next.
   */
  public abstract void hash(List<T> replacements);
}
