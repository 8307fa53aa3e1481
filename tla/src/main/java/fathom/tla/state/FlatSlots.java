package fathom.tla.state;

import fathom.tla.value.BoolValue;
import fathom.tla.value.Entries;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's flat collections: which slots have one, and how their values are read and written.
 * Being flat changes no fingerprint, so each thread decides for itself, and any value can still be
 * held whole.
 */
public final class FlatSlots {
  private final StateVectors state;
  private final SlotTable table;
  private final ReadLog reads;

  /** For each slot that is flat: its set in each state, and then its function in each. */
  private final @Nullable FlatEntries[] @Nullable [] entries;

  private boolean isAnyFlat;

  FlatSlots(StateVectors state, SlotTable table, ReadLog reads) {
    this.state = state;
    this.table = table;
    this.reads = reads;
    entries = new FlatEntries[state.fixedSlots][];
  }

  public boolean isFlat(int slot) {
    return entries[slot] != null;
  }

  boolean isAnyFlat() {
    return isAnyFlat;
  }

  /**
   * Has a slot's sets, or its functions, written as entries from now on. No run may be under way.
   */
  public FlatCollection flatten(int slot, boolean isSet) {
    FlatEntries known = entries(slot, isSet, false);
    if (known != null) {
      return known.contents.collection;
    }
    FlatCollection collection = new FlatCollection(slot, isSet, table);
    @Nullable FlatEntries[] ofSlot = Objects.requireNonNullElse(entries[slot], new FlatEntries[4]);
    for (int second = 0; second < 2; second++) {
      Contents contents = new Contents(collection, second == 1);
      state.add(contents);
      ofSlot[(isSet ? 0 : 2) + second] =
          new FlatEntries(contents, state, table, reads, value -> acceptedKey(collection, value));
    }
    entries[slot] = ofSlot;
    isAnyFlat = true;
    reads.endEpoch();
    return collection;
  }

  private @Nullable FlatEntries entries(int slot, boolean isSet, boolean second) {
    @Nullable FlatEntries[] ofSlot = entries[slot];
    return ofSlot == null ? null : ofSlot[(isSet ? 0 : 2) + (second ? 1 : 0)];
  }

  private FlatEntries entries(FlatCollection collection, boolean second) {
    return Objects.requireNonNull(entries(collection.slot, collection.isSet, second));
  }

  /** Returns the entries that go with what a slot holds, or null if that is the whole value. */
  private @Nullable FlatEntries entriesWith(int slot, @Nullable Value held, boolean second) {
    if (held instanceof FiniteSet set) {
      return set.size() == 0 ? entries(slot, true, second) : null;
    }
    return held instanceof FunctionValue function && function.values.length == 0
        ? entries(slot, false, second)
        : null;
  }

  /** Returns a slot's contents in one of the states, or null if it holds its value whole. */
  public @Nullable Contents contents(int slot, boolean second) {
    if (!isFlat(slot)) {
      return null;
    }
    FlatEntries found =
        entriesWith(slot, table.value(state.idAt(StateVectors.position(slot, second))), second);
    return found == null ? null : found.contents;
  }

  /** Returns the value of a flat slot, given what the slot itself holds. */
  Value withEntries(int slot, Value held, boolean second) {
    FlatEntries found = entriesWith(slot, held, second);
    if (found == null) {
      return held;
    }
    return found.contents.collection.isOrdered() ? found.asValue() : found.list();
  }

  /** Returns a key that another thread has written. No run may be under way. */
  public FlatCollection.Key key(FlatCollection collection, Value value) {
    long bytes = SlotTable.hashAndWeigh(value);
    FlatCollection.Key key = collection.find(value);
    if (key == null) {
      table.charge(bytes);
      boolean wasOrdered = collection.isOrdered();
      key = addKey(collection, value);
      if (wasOrdered && !collection.isOrdered()) {
        reads.endEpoch();
      }
    }
    return key;
  }

  /** Returns the key for a value, or null if the value cannot be one. */
  private FlatCollection.@Nullable Key acceptedKey(FlatCollection collection, Value value) {
    if (!Values.isListedThroughout(value)) {
      return null;
    }
    long bytes = SlotTable.hashAndWeigh(value);
    FlatCollection.Key key = collection.find(value);
    if (key == null && collection.accepts(value)) {
      table.charge(bytes);
      return addKey(collection, value.explicit());
    }
    return key;
  }

  private FlatCollection.Key addKey(FlatCollection collection, Value value) {
    return state.addKey(
        value, entries(collection, false).contents, entries(collection, true).contents);
  }

  /** Appends the ids that give a flat slot a new value. Those of one collection stand together. */
  void write(int slot, Value value, IntList changes) {
    reads.add(StateVectors.position(slot, false));
    FlatEntries old = entriesWith(slot, table.value(state.id(slot)), false);
    Entries given = Entries.of(value);
    if (old != null && given != null && (value instanceof SetValue) == old.isSet()) {
      if (given == old) {
        return;
      }
      if (given instanceof SlotEntries.Changed changed && changed.base() == old) {
        for (int i = 0; i < changed.slots().length; i++) {
          FlatCollection.Key key = state.key(changed.slots()[i]);
          reads.write(key.slot, key.collection.idOf(key, changed.values()[i]), changes);
        }
        return;
      }
    }
    replace(slot, old, value.explicit(), changes);
  }

  private void replace(int slot, @Nullable FlatEntries old, Value value, IntList changes) {
    FlatEntries target = entries(slot, value instanceof FiniteSet, false);
    FlatCollection.Key[] keys = target == null ? null : keysOf(target.contents.collection, value);
    BitSet kept = new BitSet();
    for (int i = 0; keys != null && target == old && i < keys.length; i++) {
      kept.set(keys[i].number);
    }
    if (old != null) {
      IntList members = old.readMembers();
      for (int i = 0; i < members.size; i++) {
        if (!kept.get(members.items[i])) {
          changes.add(old.contents.collection.key(members.items[i]).absentId);
        }
      }
    }
    if (target == null || keys == null) {
      reads.write(slot, table.intern(slot, value), changes);
      return;
    }
    FlatCollection collection = target.contents.collection;
    boolean isKnown = target != old || target.wasReadWhole();
    for (int i = 0; i < keys.length; i++) {
      Value entry = value instanceof FunctionValue function ? function.values[i] : BoolValue.TRUE;
      int id = collection.idOf(keys[i], entry);
      if (!isKnown || id != state.id(keys[i].slot)) {
        reads.write(keys[i].slot, id, changes);
      }
    }
    reads.write(slot, table.intern(slot, collection.empty()), changes);
  }

  /** Returns the keys of a set or function, or null if it must be held whole. */
  private FlatCollection.Key @Nullable [] keysOf(FlatCollection collection, Value value) {
    boolean hasKeys = value instanceof FiniteSet || value instanceof FunctionValue;
    if (!collection.isOrdered() || !hasKeys || Layout.isWrapper(value)) {
      return null;
    }
    FiniteSet domain = value instanceof FiniteSet set ? set : Functions.domain(value).explicit();
    FlatCollection.Key[] keys = new FlatCollection.Key[domain.size()];
    for (int i = 0; i < keys.length; i++) {
      FlatCollection.Key key = acceptedKey(collection, domain.get(i));
      if (key == null) {
        return null;
      }
      keys[i] = key;
    }
    return keys;
  }

  void clear() {
    for (@Nullable FlatEntries[] ofSlot : entries) {
      for (int i = 0; ofSlot != null && i < ofSlot.length; i++) {
        if (ofSlot[i] != null) {
          ofSlot[i].clear();
        }
      }
    }
  }
}
