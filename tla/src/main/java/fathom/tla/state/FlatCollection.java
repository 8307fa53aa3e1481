package fathom.tla.state;

import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a set or function in one slot has had, each with a slot of its own. A step that
 * sends a message then changes one id, and an action that asks for one reads one.
 *
 * <p>The slot itself holds the empty set or function, to which the keys' slots add their entries.
 * Any other value there is the whole value, and all keys are then absent.
 */
public final class FlatCollection {
  private static final int KEY_BYTES = 256;

  /** Ranks leave room between them, so that a new key seldom changes those of the others. */
  private static final long RANK_GAP = 1L << 16;

  /** A key, or an element of a set. */
  public static final class Key {
    public final FlatCollection collection;
    public final Value value;

    /** Numbers the keys of the collection from 0. */
    public final int number;

    public final int slot;
    final int absentId;

    /** Orders the keys as their values are ordered. */
    private long rank;

    private Key(FlatCollection collection, Value value, int slot, int absentId) {
      this.collection = collection;
      this.value = value;
      this.slot = slot;
      this.absentId = absentId;
      number = collection.keys.size();
    }
  }

  public final int slot;
  public final boolean isSet;
  private final SlotTable table;
  private final List<Key> keys = new ArrayList<>();
  private final Map<Value, Key> byValue = new HashMap<>();
  private final TreeMap<Value, Key> inOrder = new TreeMap<>(ValueOrder::compare);
  private boolean isOrdered = true;

  FlatCollection(int slot, boolean isSet, SlotTable table) {
    this.slot = slot;
    this.isSet = isSet;
    this.table = table;
  }

  /** Returns what the collection's own slot holds. */
  Value empty() {
    return isSet ? FiniteSet.EMPTY : FunctionValue.EMPTY;
  }

  public Key key(int number) {
    return keys.get(number);
  }

  public int keyCount() {
    return keys.size();
  }

  @Nullable Key find(Value value) {
    return byValue.get(value);
  }

  /**
   * Whether all keys can be compared with each other. Only then may one be looked up by its hash,
   * since a search of the listed value would report a key of another kind as an error.
   */
  boolean isOrdered() {
    return isOrdered;
  }

  /** Whether a new key can be compared with all others. Its neighbours in the order decide that. */
  boolean accepts(Value value) {
    try {
      if (!isOrdered || inOrder.containsKey(value)) {
        return false;
      }
      compareWithNearest(value, inOrder.headMap(value, false).descendingKeySet());
      compareWithNearest(value, inOrder.tailMap(value, false).keySet());
      return true;
    } catch (EvalError e) {
      return false;
    }
  }

  /** Passes over the keys that can be compared with a value only by way of an untyped one. */
  private static void compareWithNearest(Value value, Iterable<Value> others) {
    for (Value other : others) {
      if (ValueOrder.compare(other, value) == 0 || !ValueOrder.differAtUntyped(other, value)) {
        return;
      }
    }
  }

  /** Adds a key, even one that it does not accept. */
  Key add(Value value, int keySlot) {
    isOrdered = accepts(value);
    Key key = new Key(this, value, keySlot, table.addAbsent(keySlot));
    keys.add(key);
    byValue.put(value, key);
    table.charge(KEY_BYTES);
    if (isOrdered) {
      inOrder.put(value, key);
      rank(key);
    }
    return key;
  }

  private void rank(Key key) {
    Map.Entry<Value, Key> before = inOrder.lowerEntry(key.value);
    Map.Entry<Value, Key> after = inOrder.higherEntry(key.value);
    long lower = before == null ? 0 : before.getValue().rank;
    key.rank = after == null ? lower + RANK_GAP : (lower + after.getValue().rank) / 2;
    if (key.rank == lower) {
      long rank = 0;
      for (Key each : inOrder.values()) {
        rank += RANK_GAP;
        each.rank = rank;
      }
    }
  }

  /** Returns the id that gives a key a value, or takes it away. */
  public int idOf(Key key, @Nullable Value value) {
    if (value == null) {
      return key.absentId;
    }
    return isSet
        ? table.internEntry(key.slot, Hashes.SET, Hashes.SET, key.value, BoolValue.TRUE)
        : table.internEntry(key.slot, key.value.high(), key.value.low(), value, value);
  }

  /** Returns the keys of some numbers, in the order of their values. */
  public Key[] sorted(IntList numbers) {
    Key[] sorted = new Key[numbers.size];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = keys.get(numbers.items[i]);
    }
    Arrays.sort(
        sorted,
        (a, b) -> isOrdered ? Long.compare(a.rank, b.rank) : ValueOrder.compare(a.value, b.value));
    return sorted;
  }

  /** Returns the set of some keys that are in order. */
  public static FiniteSet setOf(Key[] sorted) {
    Value[] elements = new Value[sorted.length];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = sorted[i].value;
    }
    return FiniteSet.ofSorted(elements);
  }

  void clear() {
    keys.clear();
    byValue.clear();
    inOrder.clear();
    isOrdered = true;
  }
}
