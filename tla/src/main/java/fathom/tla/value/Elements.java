package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/**
 * One pass over a set's elements, in TLC's order. The caller keeps the index, so that a listed set
 * or an interval is its own pass, and a loop over it allocates nothing.
 */
public interface Elements {
  /**
   * Returns the next element, or null after the last, which ends the pass.
   *
   * @param index how many calls came before this one
   */
  @Nullable Value next(int index);
}
