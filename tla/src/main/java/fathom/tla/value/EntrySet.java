package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/**
 * The keys of some {@link Entries}. Until it is listed it reads the state, so it is valid only in
 * the run that made it. Hashing lists it, so no table can hold it before that.
 */
public final class EntrySet extends SymbolicSet {
  /** Beyond so many elements, a union or difference lists the set. */
  private static final int MAX_CHANGES = 32;

  final Entries entries;

  public EntrySet(Entries entries) {
    this.entries = entries;
  }

  @Override
  public boolean contains(Value value) {
    return isListed() ? explicit().contains(value) : entries.find(value) != null;
  }

  @Override
  public boolean isEnumerable() {
    return true;
  }

  @Override
  long count() {
    return isListed() ? explicit().size() : entries.size();
  }

  @Override
  FiniteSet list() {
    return entries.listKeys();
  }

  @Override
  boolean prefersList() {
    return true;
  }

  @Override
  public boolean isPlainData() {
    return isListed();
  }

  /** Returns a set with some elements added or removed, or null if that takes the whole set. */
  static @Nullable SetValue changed(SetValue set, SetValue elements, boolean adds) {
    Entries entries = set instanceof EntrySet ? Entries.of(set) : null;
    if (entries == null || !Sets.isCheap(elements) || elements.explicit().size() > MAX_CHANGES) {
      return null;
    }
    entries = entries.isSet() ? entries : ChangedKeys.of(entries);
    for (Value element : elements.explicit().elements) {
      entries = entries.with(element, adds ? BoolValue.TRUE : null);
      if (entries == null) {
        return null;
      }
    }
    return new EntrySet(entries);
  }
}
