package fathom.tla.value;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applying and changing functions, listed or lazy. */
public final class Functions {
  private Functions() {}

  public static Value apply(Value function, Value key) {
    if (function instanceof FunctionValue listed) {
      int index = listed.indexOf(key);
      if (index >= 0) {
        return listed.values[index];
      }
    }
    return applyOther(function, key);
  }

  /**
   * Does {@link #apply} for a string of the spec's text, which is the only object with its text.
   */
  public static Value field(Value record, Value name) {
    if (record instanceof FunctionValue listed && listed.keys != null) {
      Value[] keys = listed.keys.elements;
      for (int i = 0; i < keys.length; i++) {
        if (keys[i] == name) {
          return listed.values[i];
        }
      }
    }
    return applyOther(record, name);
  }

  /** Does {@link #apply} for an integer. */
  public static Value item(Value sequence, int index) {
    if (sequence instanceof FunctionValue listed
        && listed.keys == null
        && index >= 1
        && index <= listed.values.length) {
      return listed.values[index - 1];
    }
    return applyOther(sequence, IntValue.of(index));
  }

  private static Value applyOther(Value function, Value key) {
    Value value = find(function, key);
    if (value == null) {
      throw EvalError.outsideDomain(key, function);
    }
    return value;
  }

  /** Returns the value at a key, or null outside the domain. */
  public static @Nullable Value find(Value function, Value key) {
    if (function instanceof UnlistedFunction unlisted) {
      return unlisted.find(key);
    }
    FunctionValue listed = Values.asFunction(function);
    int index = listed.indexOf(key);
    return index < 0 ? null : listed.values[index];
  }

  /** Replaces the value at a key of the domain. */
  public static Value with(Value function, Value key, Value value) {
    if (function instanceof LazyFunction lazy && !canTabulate(lazy)) {
      return new LazyFunction(
          lazy.domain, (self, at) -> ValueOrder.equal(at, key) ? value : apply(lazy, at));
    }
    Entries entries = function instanceof FunctionValue ? null : Entries.of(function);
    Entries changed = entries == null ? null : entries.with(key, value);
    if (changed != null) {
      return changed.asValue();
    }
    FunctionValue listed = Values.asFunction(function);
    return listed.with(listed.indexOf(key), value);
  }

  /** Whether all values can be computed. A failure is no error yet: that key may never be used. */
  private static boolean canTabulate(LazyFunction function) {
    if (!Sets.isCheap(function.domain)) {
      return false;
    }
    try {
      function.explicit();
      return true;
    } catch (EvalError e) {
      return false;
    }
  }

  /** Whether a value is a function that is read one key at a time. */
  public static boolean canPatch(Value function) {
    return function instanceof EntryFunction && Entries.of(function) != null;
  }

  /**
   * Returns the function on a domain that agrees with another except at some keys, as a change of
   * that other. Returns null if that takes the whole of it.
   *
   * @param rule gives the value at those keys, and at any that the domain adds
   */
  public static @Nullable Value patch(
      Value function, SetValue domain, Value[] exceptions, UnaryOperator<Value> rule) {
    Entries entries = Entries.of(function);
    Entries keys = Entries.of(domain);
    if (entries == null) {
      return null;
    }
    ChangedKeys change = keys instanceof ChangedKeys changed ? changed : ChangedKeys.of(entries);
    boolean isNearlySame =
        keys == null
            ? Sets.isCheap(domain)
                && !(entries.domain() instanceof EntrySet)
                && ValueOrder.equal(entries.domain(), domain)
            : keys == entries || (keys == change && change.function() == entries);
    if (!isNearlySame) {
      return null;
    }
    for (Value key : Sets.cup(change.changed(), FiniteSet.of(exceptions)).explicit().elements) {
      if (domain.contains(key)) {
        entries = entries.with(key, rule.apply(key));
      } else if (change.changed().contains(key)) {
        entries = entries.with(key, null);
      }
      if (entries == null) {
        return null;
      }
    }
    return entries.asValue();
  }

  public static SetValue domain(Value function) {
    return function instanceof UnlistedFunction unlisted
        ? unlisted.domain()
        : Values.asFunction(function).domain();
  }
}
