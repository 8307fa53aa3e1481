package fathom.tla.state;

import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/** {@code [x EXCEPT ...]} for a variable x, which touches only the slots that it names. */
public final class ExceptUpdate {
  private final StateView state;
  private final int variable;

  /** The new value of each slot that has one, until the update needs the whole value. */
  private @Nullable Value @Nullable [] parts;

  private @Nullable Value whole;

  /**
   * Starts an update.
   *
   * @param whole the value to start from, or null for the variable's value in the current state
   */
  public ExceptUpdate(StateView state, int variable, @Nullable Value whole) {
    this.whole = whole;
    this.state = state;
    this.variable = variable;
  }

  /** Returns the value at a key, or null outside the domain. */
  public @Nullable Value find(Value key) {
    int index = whole == null ? state.layout().indexOf(variable, key) : -1;
    if (index >= 0) {
      Value part = parts == null ? null : parts[index];
      part = part != null ? part : state.partAt(variable, index, false);
      if (part != null) {
        return part;
      }
    }
    whole = value();
    return Functions.find(whole, key);
  }

  /** Whether a key is in the domain. It does not read the key's slot. */
  public boolean has(Value key) {
    return (whole == null
            && state.layout().indexOf(variable, key) >= 0
            && state.isInLayout(variable))
        || find(key) != null;
  }

  /** Replaces the value at a key that is in the domain, and returns this update. */
  public ExceptUpdate with(Value key, Value value) {
    if (whole != null) {
      whole = Functions.with(whole, key, value);
      return this;
    }
    if (parts == null) {
      Layout layout = state.layout();
      parts = new Value[layout.firstSlot(variable + 1) - layout.firstSlot(variable)];
    }
    parts[state.layout().indexOf(variable, key)] = value;
    return this;
  }

  /** Whether the update may change the value at a key. */
  public boolean mayChange(Value key) {
    int index = parts == null ? -1 : state.layout().indexOf(variable, key);
    return whole != null || (parts != null && index >= 0 && parts[index] != null);
  }

  /** Returns an update that can go on without changing this one. */
  public ExceptUpdate copy() {
    var copy = new ExceptUpdate(state, variable, whole);
    copy.parts = parts == null ? null : parts.clone();
    return copy;
  }

  public Value value() {
    if (whole != null) {
      return whole;
    }
    Value current = state.variable(variable, false);
    FunctionValue shape = state.layout().shape(variable);
    for (int i = 0; parts != null && shape != null && i < parts.length; i++) {
      Value part = parts[i];
      current = part == null ? current : Functions.with(current, shape.key(i), part);
    }
    return current;
  }

  /** Returns the value at a key of the finished update. */
  public Value part(Value key) {
    if (whole != null) {
      return Functions.apply(whole, key);
    }
    int index = state.layout().indexOf(variable, key);
    Value part = index < 0 || parts == null ? null : parts[index];
    return part != null ? part : state.part(variable, key, false);
  }

  /**
   * Appends the ids of the slots that an assignment may change.
   *
   * @param assigned a value, an update, or anything else for no change
   */
  public static void write(
      StateView state, int variable, @Nullable Object assigned, IntList changes) {
    if (assigned instanceof ExceptUpdate update) {
      update.write(changes);
    } else if (assigned instanceof Value whole) {
      state.write(variable, whole, changes);
    }
  }

  /** Appends the ids of the slots that the update may change. */
  public void write(IntList changes) {
    if (whole != null) {
      state.write(variable, whole, changes);
      return;
    }
    int first = state.layout().firstSlot(variable);
    for (int i = 0; parts != null && i < parts.length; i++) {
      Value part = parts[i];
      if (part != null) {
        state.writeSlot(first + i, part, changes);
      }
    }
  }
}
