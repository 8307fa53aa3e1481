package fathom.tla.state;

import fathom.tla.value.Atom;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives one thread's id to each pair of slot and value. Each pair has a term, and a state's
 * fingerprint follows from its slots' terms. The term is also the pair's key, here and in blocks,
 * so an id never leaves the thread.
 */
public final class SlotTable {
  private static final int INITIAL = 256;

  /** An id's share of the arrays here and of those that others index by id, at their emptiest. */
  private static final int ID_BYTES = 112;

  private @Nullable Value[] values = new Value[INITIAL];

  /** For each id, the two halves of its term. */
  private long[] terms = new long[2 * INITIAL];

  /** For each id, its slot and its {@link #ordinal}. */
  private int[] places = new int[2 * INITIAL];

  private int[] index = new int[2 * INITIAL];

  /** For each slot, how many ids it has. */
  private int[] counts = new int[0];

  /** Id 0 is never given, so that it can mean "none". */
  private int size = 1;

  private long bytes;
  private boolean hasWrappers;

  public int size() {
    return size;
  }

  /** Returns about how much memory the table holds, with all that lives as long as its ids. */
  public long bytes() {
    return bytes;
  }

  /** Whether a variable has ever left its {@link Layout}. */
  boolean hasWrappers() {
    return hasWrappers;
  }

  /** Counts memory that is freed when the table is emptied. */
  public void charge(long moreBytes) {
    bytes += moreBytes;
  }

  /** Returns the value, or null for an id that says that a key is absent. */
  public @Nullable Value value(int id) {
    return values[id];
  }

  public long high(int id) {
    return terms[2 * id];
  }

  public long low(int id) {
    return terms[2 * id + 1];
  }

  public int slot(int id) {
    return places[2 * id];
  }

  /** Numbers the ids of each slot from 1, so that they suit a small table. */
  public int ordinal(int id) {
    return places[2 * id + 1];
  }

  /** Returns how many values a slot has had. */
  public int count(int slot) {
    return slot < counts.length ? counts[slot] : 0;
  }

  static long highTerm(int slot, long valueHigh) {
    return Hashes.highTerm(slot + 1, valueHigh);
  }

  static long lowTerm(int slot, long valueLow) {
    return Hashes.lowTerm(slot + 1, valueLow);
  }

  /** Returns the id of a value in a slot of the {@link Layout}. */
  public int intern(int slot, Value value) {
    long newBytes = hashAndWeigh(value);
    return intern(slot, highTerm(slot, value.high()), lowTerm(slot, value.low()), value, newBytes);
  }

  /** Returns the id of a value at a key, whose term is its share of the collection's hash. */
  int internEntry(int slot, long keyHigh, long keyLow, Value hashed, Value value) {
    long newBytes = hashAndWeigh(hashed);
    long high = Hashes.highTerm(keyHigh, hashed.high());
    return intern(slot, high, Hashes.lowTerm(keyLow, hashed.low()), value, newBytes);
  }

  private int intern(int slot, long high, long low, Value value, long newBytes) {
    int id = find(slot, high, (int) low);
    if (id == 0) {
      id = add(slot, high, low, Layout.canonical(value.explicit()));
      link(id);
      bytes += newBytes;
      hasWrappers |= Layout.isWrapper(Objects.requireNonNull(values[id]));
    }
    return id;
  }

  /** Makes the id that says that the key of a slot is absent. */
  int addAbsent(int slot) {
    return add(slot, 0, 0, null);
  }

  private int add(int slot, long high, long low, @Nullable Value value) {
    if (size == values.length) {
      grow();
    }
    if (slot >= counts.length) {
      counts = Arrays.copyOf(counts, 2 * slot + 16);
    }
    values[size] = value;
    terms[2 * size] = high;
    terms[2 * size + 1] = low;
    places[2 * size] = slot;
    places[2 * size + 1] = ++counts[slot];
    bytes += ID_BYTES;
    return size++;
  }

  /** Returns the id of the pair with this term, or 0. */
  public int find(int slot, long high, int low) {
    int mask = index.length - 1;
    for (int at = (int) high & mask; ; at = (at + 1) & mask) {
      int id = index[at];
      if (id == 0 || (high(id) == high && (int) low(id) == low && slot(id) == slot)) {
        return id;
      }
    }
  }

  public void clear() {
    Arrays.fill(values, 0, size, null);
    Arrays.fill(index, 0);
    Arrays.fill(counts, 0);
    size = 1;
    bytes = 0;
  }

  private void link(int id) {
    int mask = index.length - 1;
    int at = (int) high(id) & mask;
    while (index[at] != 0) {
      at = (at + 1) & mask;
    }
    index[at] = id;
  }

  private void grow() {
    values = Arrays.copyOf(values, 2 * size);
    terms = Arrays.copyOf(terms, 4 * size);
    places = Arrays.copyOf(places, 4 * size);
    index = new int[4 * size];
    for (int id = 1; id < size; id++) {
      if (values[id] != null) {
        link(id);
      }
    }
  }

  /**
   * Hashes a value, and returns the bytes of its parts that had no hash yet. The other parts are
   * shared with values that are already counted.
   */
  public static long hashAndWeigh(Value value) {
    if (value.isHashed()) {
      return 0;
    }
    long weight = 64;
    Value explicit = value.explicit();
    if (explicit instanceof FunctionValue function) {
      weight += weigh(function.values) + (function.keys == null ? 0 : hashAndWeigh(function.keys));
    } else if (explicit instanceof FiniteSet set) {
      weight += weigh(set.elements);
    } else if (explicit instanceof Atom atom) {
      weight += 2L * atom.text.length();
    }
    value.high();
    return weight;
  }

  private static long weigh(Value[] values) {
    long weight = 4L * values.length;
    for (Value value : values) {
      weight += value.isHashed() ? 0 : hashAndWeigh(value);
    }
    return weight;
  }
}
