package fathom.tla.state;

import fathom.tla.value.BoolValue;
import fathom.tla.value.Entries;
import fathom.tla.value.EntrySet;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link Entries} whose keys each have a slot: those of a divided variable or a flat collection.
 */
abstract class SlotEntries implements Entries {
  /** The result of {@link #slotOf} for a key that only the listed value can answer for. */
  static final int NO_SLOT = -1;

  abstract int slotOf(Value key);

  /** Reads a key's slot. */
  abstract @Nullable Value at(int slot);

  abstract Value keyOf(int slot);

  /** Whether keys can be removed. */
  abstract boolean hasVaryingDomain();

  @Override
  public final @Nullable Value find(Value key) {
    int slot = slotOf(key);
    return slot == NO_SLOT ? findInListed(list(), key) : at(slot);
  }

  static @Nullable Value findInListed(Value listed, Value key) {
    if (listed instanceof FiniteSet set) {
      return set.contains(key) ? BoolValue.TRUE : null;
    }
    return Functions.find(listed, key);
  }

  @Override
  public final @Nullable Entries with(Value key, @Nullable Value value) {
    return new Changed(this, new int[0], new Value[0]).with(key, value);
  }

  /**
   * The same entries with some slots changed.
   *
   * @param values the new value in each of those slots; null for a key that is removed
   */
  record Changed(SlotEntries base, int[] slots, @Nullable Value[] values) implements Entries {
    private static final int MAX_CHANGES = 64;

    @Override
    public boolean isSet() {
      return base.isSet();
    }

    private int indexOf(int slot) {
      int index = 0;
      while (index < slots.length && slots[index] != slot) {
        index++;
      }
      return index;
    }

    @Override
    public @Nullable Value find(Value key) {
      int slot = base.slotOf(key);
      if (slot == NO_SLOT) {
        return findInListed(list(), key);
      }
      int index = indexOf(slot);
      return index < slots.length ? values[index] : base.at(slot);
    }

    @Override
    public @Nullable Entries with(Value key, @Nullable Value value) {
      int slot = base.slotOf(key);
      int index = indexOf(slot);
      if (slot == NO_SLOT || index == MAX_CHANGES || (value == null && !base.hasVaryingDomain())) {
        return null;
      }
      int size = Math.max(slots.length, index + 1);
      Changed changed = new Changed(base, Arrays.copyOf(slots, size), Arrays.copyOf(values, size));
      changed.slots[index] = slot;
      changed.values[index] = value;
      return changed;
    }

    @Override
    public @Nullable List<Value> keysChangedFrom(Entries original) {
      return original == base ? Arrays.stream(slots).mapToObj(base::keyOf).toList() : null;
    }

    @Override
    public int size() {
      int size = base.size();
      for (int i = 0; i < slots.length && base.hasVaryingDomain(); i++) {
        size += (values[i] == null ? 0 : 1) - (base.at(slots[i]) == null ? 0 : 1);
      }
      return size;
    }

    @Override
    public SetValue domain() {
      return base.hasVaryingDomain() ? new EntrySet(this) : base.domain();
    }

    @Override
    public FiniteSet listKeys() {
      SetValue keys = base.listKeys();
      for (int i = 0; i < slots.length && base.hasVaryingDomain(); i++) {
        FiniteSet key = FiniteSet.of(base.keyOf(slots[i]));
        keys = values[i] == null ? Sets.minus(keys, key) : Sets.cup(keys, key);
      }
      return keys.explicit();
    }

    @Override
    public Value list() {
      if (isSet()) {
        return listKeys();
      }
      FunctionValue old = (FunctionValue) base.list();
      FiniteSet keys = listKeys();
      Value[] all = new Value[keys.size()];
      for (int i = 0; i < all.length; i++) {
        int index = indexOf(base.slotOf(keys.get(i)));
        all[i] = index < slots.length ? values[index] : Functions.apply(old, keys.get(i));
      }
      return FunctionValue.of(keys, all);
    }

    @Override
    public boolean isSurelyBag() {
      for (Value value : values) {
        if (value != null && !(value instanceof IntValue copies && copies.number > 0)) {
          return false;
        }
      }
      return base.isSurelyBag();
    }
  }
}
