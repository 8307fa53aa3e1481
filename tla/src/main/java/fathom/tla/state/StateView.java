package fathom.tla.state;

import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * The state that compiled code reads, and beside it a second one, the successor that a step is
 * checked on. It can record which slots are read, and in what order, for memoizing.
 */
public final class StateView {
  /** The ids of the current state's slots, then those of the second state's, and last a 0. */
  public final int[] ids;

  private final Layout layout;
  private final SlotTable table;
  private final int slots;

  /** The last function put together from each variable's slots, in each of the two states. */
  private final @Nullable FunctionValue[] assembled;

  private final boolean[] wasRead;
  private @Nullable IntList reads;
  private int firstRead;

  public StateView(Layout layout, SlotTable table) {
    this.layout = layout;
    this.table = table;
    slots = layout.slots();
    ids = new int[2 * slots + 1];
    wasRead = new boolean[2 * slots];
    assembled = new FunctionValue[2 * slots];
  }

  public SlotTable table() {
    return table;
  }

  public Layout layout() {
    return layout;
  }

  /** Starts to append to the list each position of {@link #ids} when it is first read. */
  public void startRecording(IntList into) {
    reads = into;
    firstRead = into.size;
  }

  public void stopRecording() {
    for (int i = firstRead; reads != null && i < reads.size; i++) {
      wasRead[reads.items[i]] = false;
    }
    reads = null;
  }

  public boolean isRecording() {
    return reads != null;
  }

  private Value read(int position) {
    if (reads != null) {
      record(position, reads);
    }
    return table.value(ids[position]);
  }

  private void record(int position, IntList into) {
    if (!wasRead[position]) {
      wasRead[position] = true;
      into.add(position);
    }
  }

  /** Returns a variable's value in the current state, or in the second. */
  public Value variable(int variable, boolean second) {
    int first = layout.firstSlot(variable) + (second ? slots : 0);
    Value value = read(first);
    FunctionValue shape = layout.shape(variable);
    if (shape == null) {
      return value;
    }
    return Layout.isWrapper(value) ? Layout.unwrap(value) : assemble(first, shape);
  }

  private FunctionValue assemble(int first, FunctionValue shape) {
    FunctionValue last = assembled[first];
    int size = shape.values.length;
    int same = 0;
    while (last != null && same < size && last.values[same] == read(first + same)) {
      same++;
    }
    if (last == null || same < size) {
      Value[] values = new Value[size];
      for (int i = 0; i < size; i++) {
        values[i] = read(first + i);
      }
      last = shape.withValues(values);
      assembled[first] = last;
    }
    return last;
  }

  /** Returns {@code variable[key]}, reading only its slot if it has one. */
  public Value part(int variable, Value key, boolean second) {
    int index = layout.indexOf(variable, key);
    Value value = index < 0 ? null : partAt(variable, index, second);
    return value != null ? value : Functions.apply(variable(variable, second), key);
  }

  /** Returns a slot of a divided variable, or null if the variable has left its layout. */
  @Nullable Value partAt(int variable, int index, boolean second) {
    Value value = read(layout.firstSlot(variable) + index + (second ? slots : 0));
    return Layout.isWrapper(value) ? null : value;
  }

  /** Appends the ids of the slots that a variable's new value may change. */
  public void write(int variable, Value value, IntList changes) {
    int first = layout.firstSlot(variable);
    FunctionValue shape = layout.shape(variable);
    if (shape == null) {
      writeSlot(first, value, changes);
    } else if (value.explicit() instanceof FunctionValue function && function.hasDomainOf(shape)) {
      for (int i = 0; i < function.values.length; i++) {
        writeSlot(first + i, function.values[i], changes);
      }
    } else {
      Value wrapper = Layout.wrap(value);
      for (int i = 0; i < shape.values.length; i++) {
        writeSlot(first + i, wrapper, changes);
      }
    }
  }

  void writeSlot(int slot, Value value, IntList changes) {
    int id = ids[slot];
    if (table.value(id) != value) {
      id = table.intern(slot, value);
    }
    // A memoized step also serves states that differ in the slots that it did not read.
    if (id != ids[slot] || (reads != null && !wasRead[slot])) {
      changes.add(id);
    }
  }
}
