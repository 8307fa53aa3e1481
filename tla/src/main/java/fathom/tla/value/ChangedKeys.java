package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/**
 * The domain of a function that is read one key at a time, with some keys added or removed.
 *
 * @param function the function's own entries
 * @param changed the keys that may differ, in order
 * @param present those of them that are in the set
 */
record ChangedKeys(Entries function, FiniteSet changed, FiniteSet present) implements Entries {
  static ChangedKeys of(Entries function) {
    return new ChangedKeys(function, FiniteSet.EMPTY, FiniteSet.EMPTY);
  }

  @Override
  public boolean isSet() {
    return true;
  }

  @Override
  public @Nullable Value find(Value key) {
    boolean has = changed.contains(key) ? present.contains(key) : function.find(key) != null;
    return has ? BoolValue.TRUE : null;
  }

  @Override
  public @Nullable Entries with(Value key, @Nullable Value value) {
    if (function.with(key, null) == null) {
      return null;
    }
    FiniteSet one = FiniteSet.of(key);
    SetValue kept = value == null ? Sets.minus(present, one) : Sets.cup(present, one);
    return new ChangedKeys(function, Sets.cup(changed, one).explicit(), kept.explicit());
  }

  @Override
  public int size() {
    int size = function.size() + present.size();
    for (Value key : changed.elements) {
      size -= function.find(key) == null ? 0 : 1;
    }
    return size;
  }

  @Override
  public SetValue domain() {
    return new EntrySet(this);
  }

  @Override
  public FiniteSet listKeys() {
    return Sets.cup(Sets.minus(function.listKeys(), changed), present).explicit();
  }

  @Override
  public Value list() {
    return listKeys();
  }
}
