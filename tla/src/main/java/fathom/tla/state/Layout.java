package fathom.tla.state;

import fathom.tla.value.Atom;
import fathom.tla.value.BoolValue;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Divides a state into slots. A variable is one slot, unless it starts as a small function or
 * record: then each key has a slot, so that a step which touches {@code pc[self]} reads and writes
 * only that part.
 *
 * <p>Such a variable may later take a value with another domain. Each of its slots then holds that
 * whole value in a wrapper, so any one slot shows that this has happened.
 */
public final class Layout {
  private static final int MAX_KEYS = 64;
  private static final int MAX_SLOTS = 512;

  /** Has the one key of a wrapper, which a spec cannot spell. */
  private static final FunctionValue WRAPPER =
      FunctionValue.of(Map.of(new Names(List.of()).string("\0"), BoolValue.TRUE));

  /** For each variable, a function with its domain, or null if it has one slot. */
  private final @Nullable FunctionValue[] shapes;

  private final int[] firstSlots;

  /** For each variable, the slot of each string or model value by its rank, as an offset + 1. */
  private final byte[][] byRank;

  /**
   * Lays out states like the given one.
   *
   * @param symmetry a variable is divided only if these map its domain onto itself
   */
  public Layout(Value[] example, Symmetry symmetry) {
    shapes = new FunctionValue[example.length];
    firstSlots = new int[example.length + 1];
    byRank = new byte[example.length][0];
    for (int variable = 0; variable < example.length; variable++) {
      int slots = 1;
      if (example[variable] instanceof FunctionValue function
          && function.values.length >= 2
          && function.values.length <= Math.min(MAX_KEYS, MAX_SLOTS - firstSlots[variable])
          && symmetry.generators().stream()
              .allMatch(p -> p.apply(function.domain()).equals(function.domain()))) {
        shapes[variable] = function;
        byRank[variable] = rankIndex(function);
        slots = function.values.length;
      }
      firstSlots[variable + 1] = firstSlots[variable] + slots;
    }
  }

  private static byte[] rankIndex(FunctionValue shape) {
    byte[] index = new byte[0];
    for (int i = 0; i < shape.values.length; i++) {
      if (shape.key(i) instanceof Atom atom && atom.rank != Atom.UNRANKED) {
        index = Arrays.copyOf(index, Math.max(index.length, atom.index() + 1));
        index[atom.index()] = (byte) (i + 1);
      }
    }
    return index;
  }

  /** Returns the position of a key among a variable's slots, or -1. It never fails. */
  int indexOf(int variable, Value key) {
    if (key instanceof Atom atom && atom.rank != Atom.UNRANKED) {
      byte[] index = byRank[variable];
      return atom.index() < index.length ? index[atom.index()] - 1 : -1;
    }
    FunctionValue shape = shapes[variable];
    return shape == null ? -1 : search(shape, key);
  }

  private static int search(FunctionValue shape, Value key) {
    if (shape.keys == null) {
      return key instanceof IntValue ? shape.indexOf(key) : -1;
    }
    Value[] keys = shape.keys.elements;
    for (int i = 0; i < keys.length; i++) {
      if (keys[i].equals(key)) {
        return i;
      }
    }
    return -1;
  }

  public int variables() {
    return shapes.length;
  }

  public int slots() {
    return firstSlots[shapes.length];
  }

  /** Returns a variable's first slot. One past the last variable gives the number of slots. */
  public int firstSlot(int variable) {
    return firstSlots[variable];
  }

  /** Returns a function whose keys match the variable's slots, or null if it has one slot. */
  public @Nullable FunctionValue shape(int variable) {
    return shapes[variable];
  }

  /** Returns the variable to which a slot belongs. */
  public int variableOf(int slot) {
    int found = Arrays.binarySearch(firstSlots, slot);
    return found >= 0 ? found : ~found - 1;
  }

  static Value wrap(Value whole) {
    return WRAPPER.withValues(new Value[] {whole});
  }

  /** Gives a decoded wrapper the same domain object that {@link #isWrapper} looks for. */
  static Value canonical(Value value) {
    return value instanceof FunctionValue function && function.hasDomainOf(WRAPPER)
        ? WRAPPER.withValues(function.values)
        : value;
  }

  public static boolean isWrapper(Value value) {
    return value instanceof FunctionValue function && function.keys == WRAPPER.keys;
  }

  public static Value unwrap(Value wrapper) {
    return ((FunctionValue) wrapper).values[0];
  }
}
