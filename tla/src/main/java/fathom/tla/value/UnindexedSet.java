package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/**
 * A set whose size, and whose element at a position, are known only by going through other sets. It
 * lists itself when that is cheap, or once its passes have cost as much as listing would.
 */
public abstract sealed class UnindexedSet extends SymbolicSet permits FilteredSet, UnionSet {
  /** A set with more elements is listed only if an operator needs the list. */
  private static final int MAX_KEPT = 1 << 19;

  // Threads may race on these fields, which at worst repeats some work.

  /** How many elements of the underlying sets all passes have visited. */
  long visited;

  private boolean staysUnlisted;
  private @Nullable Long counted;

  /** Returns how many elements of the underlying sets a whole pass visits, at most. */
  abstract long effort();

  static long effortOf(SetValue set) {
    return set instanceof UnindexedSet unindexed && !unindexed.isListed()
        ? unindexed.effort()
        : countOf(set);
  }

  @Override
  final boolean prefersList() {
    if (!isListed() && !staysUnlisted) {
      try {
        long effort = effort();
        if (effort <= KEPT_SIZE) {
          explicit();
        } else if (effort <= visited) {
          listIfFew();
        }
      } catch (EvalError e) {
        // A pass may stop before the element that fails. One that gets there fails again.
        staysUnlisted = true;
      }
    }
    return isListed();
  }

  private void listIfFew() {
    ValueList found = new ValueList(MAX_KEPT);
    Elements elements = stream();
    for (int index = 0; index <= MAX_KEPT; index++) {
      Value element = elements.next(index);
      if (element == null) {
        keep(FiniteSet.ofSorted(found.toArray()));
        return;
      }
      found.add(element);
    }
    staysUnlisted = true;
  }

  @Override
  final long count() {
    return countUpTo(Integer.MAX_VALUE + 1L);
  }

  @Override
  final long countUpTo(long limit) {
    if (prefersList()) {
      return explicit().size();
    }
    Long known = counted;
    if (known != null) {
      return known;
    }
    Elements elements = stream();
    for (long count = 0; count < limit; count++) {
      if (elements.next((int) count) == null) {
        counted = count;
        return count;
      }
    }
    return limit;
  }
}
