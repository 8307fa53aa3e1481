package fathom.tla.value.symmetry;

import fathom.tla.value.Atom;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * A value with holes for its interchangeable atoms. It gives the hash that the value would have if
 * each atom hashed to a given label, and visits only the parts that hold such atoms.
 */
final class Template {
  private static final Template[] NO_PARTS = {};
  private static final Template OF_SET = new Template(-1, Hashes.SET, Hashes.SET, NO_PARTS);

  /** The number of the atom that this is, or -1. */
  private final int atom;

  /** The hash without the entries in {@link #parts}. */
  private final long high;

  private final long low;

  /** For each entry that holds an atom, its position and its value. */
  private final Template[] parts;

  private Template(int atom, long high, long low, Template[] parts) {
    this.atom = atom;
    this.high = high;
    this.low = low;
    this.parts = parts;
  }

  /**
   * Makes the template of a value.
   *
   * @param numbers numbers the interchangeable atoms
   * @param found takes the numbers of those that occur
   */
  static Template of(Value value, Map<Value, Integer> numbers, BitSet found) {
    Integer number = value instanceof Atom ? numbers.get(value) : null;
    if (number != null) {
      found.set(number);
      return new Template(number, 0, 0, NO_PARTS);
    }
    List<Template> entries = new ArrayList<>();
    Value explicit = value.explicit();
    if (explicit instanceof FiniteSet set) {
      for (Value element : set.elements) {
        entries.add(OF_SET);
        entries.add(of(element, numbers, found));
      }
      return sum(Hashes.SET, entries);
    } else if (explicit instanceof FunctionValue function) {
      for (int i = 0; i < function.values.length; i++) {
        entries.add(of(function.key(i), numbers, found));
        entries.add(of(function.values[i], numbers, found));
      }
      return sum(Hashes.FUNCTION, entries);
    }
    return new Template(-1, value.high(), value.low(), NO_PARTS);
  }

  private static Template sum(long start, List<Template> entries) {
    long high = start;
    long low = start;
    List<Template> open = new ArrayList<>();
    for (int i = 0; i < entries.size(); i += 2) {
      Template key = entries.get(i);
      Template value = entries.get(i + 1);
      if (key.hasHoles() || value.hasHoles()) {
        open.add(key);
        open.add(value);
      } else {
        high += Hashes.highTerm(key.high, value.high);
        low += Hashes.lowTerm(key.low, value.low);
      }
    }
    return new Template(-1, high, low, open.toArray(NO_PARTS));
  }

  private boolean hasHoles() {
    return atom >= 0 || parts.length > 0;
  }

  int nodes() {
    return 1 + Arrays.stream(parts).mapToInt(Template::nodes).sum();
  }

  long high(long[] labels) {
    long sum = atom >= 0 ? labels[atom] : high;
    for (int i = 0; i < parts.length; i += 2) {
      sum += Hashes.highTerm(parts[i].high(labels), parts[i + 1].high(labels));
    }
    return sum;
  }

  long low(long[] labels) {
    long sum = atom >= 0 ? labels[atom] : low;
    for (int i = 0; i < parts.length; i += 2) {
      sum += Hashes.lowTerm(parts[i].low(labels), parts[i + 1].low(labels));
    }
    return sum;
  }
}
