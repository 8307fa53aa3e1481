package fathom.tla.state;

import fathom.tla.value.Atom;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.Arrays;

/**
 * Gives one thread's id to each pair of slot and value. Each pair has a 96-bit term, and a state's
 * fingerprint is the sum of its slots' terms. The term is also the pair's key, here and in blocks,
 * so an id never leaves the thread.
 */
public final class SlotTable {
  private static final int INITIAL = 256;

  /** An id's share of the arrays here and of those that others index by id, at their emptiest. */
  private static final int ID_BYTES = 96;

  private Value[] values = new Value[INITIAL];

  /** For each id, the high 64 bits of its term; then the low 32 bits above the slot. */
  private long[] terms = new long[2 * INITIAL];

  private int[] index = new int[2 * INITIAL];

  /** Id 0 is never given, so that it can mean "none". */
  private int size = 1;

  private long bytes;

  public int size() {
    return size;
  }

  /** Returns about how much memory the table and its values hold. */
  public long bytes() {
    return bytes;
  }

  public Value value(int id) {
    return values[id];
  }

  public long high(int id) {
    return terms[2 * id];
  }

  public int low(int id) {
    return (int) (terms[2 * id + 1] >>> 32);
  }

  public int slot(int id) {
    return (int) terms[2 * id + 1];
  }

  public static long highTerm(int slot, long valueHigh) {
    return Hashes.highTerm(slot + 1, valueHigh);
  }

  public static int lowTerm(int slot, long valueLow) {
    return (int) Hashes.lowTerm(slot + 1, valueLow);
  }

  public int intern(int slot, Value value) {
    long newBytes = hashAndWeigh(value);
    long high = highTerm(slot, value.high());
    int low = lowTerm(slot, value.low());
    int id = find(slot, high, low);
    if (id != 0) {
      return id;
    }
    if (size == values.length) {
      grow();
    }
    values[size] = Layout.canonical(value.explicit());
    terms[2 * size] = high;
    terms[2 * size + 1] = (long) low << 32 | slot;
    link(size);
    bytes += ID_BYTES + newBytes;
    return size++;
  }

  /** Returns the id of the pair with this term, or 0. */
  int find(int slot, long high, int low) {
    long rest = (long) low << 32 | slot;
    int mask = index.length - 1;
    for (int at = (int) high & mask; ; at = (at + 1) & mask) {
      int id = index[at];
      if (id == 0 || (terms[2 * id] == high && terms[2 * id + 1] == rest)) {
        return id;
      }
    }
  }

  public void clear() {
    Arrays.fill(values, null);
    Arrays.fill(index, 0);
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
    index = new int[4 * size];
    for (int id = 1; id < size; id++) {
      link(id);
    }
  }

  /**
   * Hashes a value, and returns the bytes of its parts that had no hash yet. The other parts are
   * shared with values that are already counted.
   */
  private static long hashAndWeigh(Value value) {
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
