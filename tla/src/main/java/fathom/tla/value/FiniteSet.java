package fathom.tla.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set that lists its elements, in order and without duplicates. */
public final class FiniteSet extends SetValue implements Elements {
  public static final FiniteSet EMPTY = new FiniteSet(new Value[0]);

  /** Up to this size, looking for the very object beats a binary search. */
  private static final int SCAN_LIMIT = 16;

  /** From this size, a set that is searched again and again gets a hash index. */
  private static final int INDEX_SIZE = 32;

  /** The elements. No one may change the array. */
  public final Value[] elements;

  private int searches;
  private @Nullable HashIndex index;

  private FiniteSet(Value[] elements) {
    this.elements = elements;
  }

  /** Takes over an array that is sorted and has no duplicates. */
  public static FiniteSet ofSorted(Value[] elements) {
    return elements.length == 0 ? EMPTY : new FiniteSet(elements);
  }

  /** Takes over an array in any order. */
  public static FiniteSet of(Value... elements) {
    int sorted = 1;
    while (sorted < elements.length
        && ValueOrder.compare(elements[sorted - 1], elements[sorted]) < 0) {
      sorted++;
    }
    if (sorted >= elements.length) {
      return ofSorted(elements);
    }
    Arrays.sort(elements, ValueOrder::compare);
    int size = 1;
    for (int i = 1; i < elements.length; i++) {
      if (!ValueOrder.equal(elements[size - 1], elements[i])) {
        elements[size++] = elements[i];
      }
    }
    return new FiniteSet(size == elements.length ? elements : Arrays.copyOf(elements, size));
  }

  /** Returns the position of a value, or if it is absent, the complement of where it would go. */
  public int search(Value value) {
    int from = 0;
    int to = elements.length - 1;
    while (from <= to) {
      int middle = (from + to) >>> 1;
      int order = ValueOrder.compare(elements[middle], value);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        from = middle + 1;
      } else {
        to = middle - 1;
      }
    }
    return ~from;
  }

  /** Returns the position of a value, or a negative number. */
  public int indexOf(Value value) {
    Value[] all = elements;
    if (all.length <= SCAN_LIMIT) {
      for (int i = 0; i < all.length; i++) {
        if (all[i] == value) {
          return i;
        }
      }
      return search(value);
    }
    return indexOfInMany(value);
  }

  private int indexOfInMany(Value value) {
    if (elements.length >= INDEX_SIZE && value.isHashed() && isHashed()) {
      HashIndex known = index;
      if (known == null && searches++ > elements.length) {
        known = new HashIndex(elements);
        index = known;
      }
      // A miss still takes the search, which reports values that cannot be compared.
      int found = known == null ? -1 : known.find(value);
      if (found >= 0) {
        return found;
      }
    }
    return search(value);
  }

  @Override
  public boolean contains(Value value) {
    return indexOf(value) >= 0;
  }

  @Override
  public boolean isEnumerable() {
    return true;
  }

  @Override
  public int size() {
    return elements.length;
  }

  @Override
  public Value get(int index) {
    return elements[index];
  }

  @Override
  public Elements elements() {
    return this;
  }

  @Override
  public @Nullable Value next(int index) {
    return index < elements.length ? elements[index] : null;
  }

  @Override
  public FiniteSet enumerated() {
    return this;
  }

  @Override
  public FiniteSet explicit() {
    return this;
  }

  @Override
  public boolean isPlainData() {
    return arePlainData(elements);
  }

  /** Positions by hash. Its fields are final, so threads may share it without a lock. */
  private static final class HashIndex {
    private final Value[] elements;
    private final int[] positions;

    HashIndex(Value[] elements) {
      int[] table = new int[Integer.highestOneBit(elements.length) * 4];
      for (int i = 0; i < elements.length; i++) {
        int at = elements[i].hashCode() & (table.length - 1);
        while (table[at] != 0) {
          at = (at + 1) & (table.length - 1);
        }
        table[at] = i + 1;
      }
      this.elements = elements;
      this.positions = table;
    }

    int find(Value value) {
      int at = value.hashCode() & (positions.length - 1);
      while (positions[at] != 0 && !elements[positions[at] - 1].equals(value)) {
        at = (at + 1) & (positions.length - 1);
      }
      return positions[at] - 1;
    }
  }
}
