package fathom.tla.state;

import fathom.tla.value.Entries;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The variables of the two states, as compiled code reads and writes them. It records each read for
 * the memo, and hands out {@link Entries} where a run may need only part of a value.
 */
public final class StateView {
  public final StateVectors vectors;
  public final ReadLog reads;
  private final Layout layout;
  private final SlotTable table;
  private final FlatSlots flat;

  /** For each divided variable in each state, its entries. */
  private final @Nullable Divided[] divided;

  /** For each variable, by the mask of its slots that are left out. */
  private final List<Map<Long, SlotComparison>> comparisons = new ArrayList<>();

  /** Until a variable has left its layout, no run depends on its not having done so. */
  private boolean expectsWrappers;

  public StateView(Layout layout, SlotTable table) {
    this.layout = layout;
    this.table = table;
    vectors = new StateVectors(layout.slots(), table);
    reads = new ReadLog(vectors);
    flat = new FlatSlots(vectors, table, reads);
    divided = new Divided[2 * layout.variables()];
    for (int at = 0; at < divided.length; at++) {
      FunctionValue shape = layout.shape(at / 2);
      divided[at] = shape == null ? null : new Divided(at / 2, shape, at % 2 == 1);
    }
  }

  public SlotTable table() {
    return table;
  }

  public Layout layout() {
    return layout;
  }

  public FlatSlots flatSlots() {
    return flat;
  }

  /** Empties the table. No state is then current, and nothing that was remembered holds. */
  public void clear() {
    table.clear();
    vectors.clear();
    flat.clear();
    reads.endEpoch();
    reads.settle();
  }

  /** Must come between a change of the current state and the first run on it. */
  public void settle() {
    if (table.hasWrappers() && !expectsWrappers) {
      expectsWrappers = true;
      reads.endEpoch();
    }
    reads.settle();
  }

  /** Reads a slot of the layout. */
  private Value read(int slot, boolean second) {
    int position = StateVectors.position(slot, second);
    reads.add(position);
    Value value = Objects.requireNonNull(table.value(vectors.idAt(position)));
    return flat.isFlat(slot) ? flat.withEntries(slot, value, second) : value;
  }

  /** Returns a variable's value in the current state, or in the second. */
  public Value variable(int variable, boolean second) {
    Divided parts = divided[StateVectors.position(variable, second)];
    if (parts == null) {
      return read(layout.firstSlot(variable), second);
    }
    if (!isInLayout(parts, second)) {
      return Layout.unwrap(read(parts.first, second));
    }
    return reads.isRecording() || flat.isAnyFlat() ? parts.asValue() : parts.list();
  }

  /** Whether a divided variable's current value has the keys of its slots. */
  boolean isInLayout(int variable) {
    return isInLayout(
        Objects.requireNonNull(divided[StateVectors.position(variable, false)]), false);
  }

  private boolean isInLayout(Divided parts, boolean second) {
    Query query = parts.isInLayout;
    return ((second || expectsWrappers) ? reads.ask(query) : query.answer(vectors))
        != Divided.WRAPPED;
  }

  /** Returns {@code variable[key]}, reading only its slot if it has one. */
  public Value part(int variable, Value key, boolean second) {
    int index = layout.indexOf(variable, key);
    Value value = index < 0 ? null : partAt(variable, index, second);
    return value != null ? value : Functions.apply(variable(variable, second), key);
  }

  /** Returns a slot of a divided variable, or null if the variable has left its layout. */
  @Nullable Value partAt(int variable, int index, boolean second) {
    Value value = read(layout.firstSlot(variable) + index, second);
    return Layout.isWrapper(value) ? null : value;
  }

  /** Whether a variable is the same in both states, or null if its values must be compared. */
  public @Nullable Boolean isUnchanged(int variable) {
    return isUnchanged(variable, 0);
  }

  private @Nullable Boolean isUnchanged(int variable, long leftOut) {
    while (comparisons.size() <= variable) {
      comparisons.add(new HashMap<>());
    }
    SlotComparison known = comparisons.get(variable).get(leftOut);
    if (known == null) {
      int first = layout.firstSlot(variable);
      IntStream slots = IntStream.range(first, layout.firstSlot(variable + 1));
      known =
          new SlotComparison(
              slots.filter(slot -> (leftOut & (1L << (slot - first))) == 0).toArray(),
              vectors,
              table,
              flat);
      comparisons.get(variable).put(leftOut, known);
    }
    return known.ask(reads);
  }

  /** Appends the ids of the slots that a variable's new value may change. */
  public void write(int variable, Value value, IntList changes) {
    int first = layout.firstSlot(variable);
    Divided parts = divided[StateVectors.position(variable, false)];
    if (parts == null) {
      writeSlot(first, value, changes);
      return;
    }
    Entries entries = Entries.ofFunction(value);
    if (entries instanceof SlotEntries.Changed changed && changed.base() == parts) {
      for (int i = 0; i < changed.slots().length; i++) {
        writeSlot(changed.slots()[i], Objects.requireNonNull(changed.values()[i]), changes);
      }
    } else if (entries != parts) {
      Value[] values =
          value.explicit() instanceof FunctionValue function && function.hasDomainOf(parts.shape)
              ? function.values
              : null;
      Value wrapper = values == null ? Layout.wrap(value) : value;
      for (int i = 0; i < parts.size(); i++) {
        writeSlot(first + i, values == null ? wrapper : values[i], changes);
      }
    }
  }

  void writeSlot(int slot, Value value, IntList changes) {
    if (flat.isFlat(slot)) {
      flat.write(slot, value, changes);
    } else {
      int id = vectors.id(slot);
      reads.write(slot, table.value(id) == value ? id : table.intern(slot, value), changes);
    }
  }

  /** A variable with a slot for each key. */
  private final class Divided extends SlotEntries {
    static final int WRAPPED = 1;

    final int variable;
    final int first;
    final FunctionValue shape;
    final Query isInLayout;
    private final boolean second;

    /** The last function that was put together from the slots. */
    private FunctionValue assembled;

    Divided(int variable, FunctionValue shape, boolean second) {
      this.variable = variable;
      first = layout.firstSlot(variable);
      this.shape = shape;
      this.second = second;
      assembled = shape;
      isInLayout =
          new Query(new Footprint().add(first, second)) {
            @Override
            public int slot() {
              return first;
            }

            @Override
            protected int compute() {
              Value value = table.value(vectors.idAt(StateVectors.position(first, second)));
              return Layout.isWrapper(Objects.requireNonNull(value)) ? WRAPPED : WRAPPED + 1;
            }
          };
    }

    @Override
    int slotOf(Value key) {
      int index = layout.indexOf(variable, key);
      return index < 0 ? NO_SLOT : first + index;
    }

    @Override
    Value at(int slot) {
      return read(slot, second);
    }

    @Override
    Value keyOf(int slot) {
      return shape.key(slot - first);
    }

    @Override
    boolean hasVaryingDomain() {
      return false;
    }

    @Override
    public boolean isOfState() {
      return !second;
    }

    @Override
    public boolean isSet() {
      return false;
    }

    /** Does {@code x' = x} and {@code x' = [x EXCEPT ![k] = v]}, for one or two keys. */
    @Override
    public @Nullable Boolean isEqualTo(Entries other) {
      Divided current = divided[StateVectors.position(variable, false)];
      if (second && other == current) {
        return isUnchanged(variable);
      }
      if (!second
          || !(other instanceof Changed changed)
          || changed.base() != current
          || changed.slots().length > 2) {
        return null;
      }
      long leftOut = 0;
      boolean isEqual = true;
      try {
        for (int i = 0; i < changed.slots().length; i++) {
          leftOut |= 1L << (changed.slots()[i] - first);
          isEqual &=
              ValueOrder.equal(at(changed.slots()[i]), Objects.requireNonNull(changed.values()[i]));
        }
      } catch (EvalError e) {
        return null;
      }
      Boolean isRestEqual = isUnchanged(variable, leftOut);
      return isRestEqual == null ? null : isEqual && isRestEqual;
    }

    @Override
    public int size() {
      return shape.values.length;
    }

    @Override
    public SetValue domain() {
      return shape.domain();
    }

    @Override
    public FiniteSet listKeys() {
      return shape.domain().explicit();
    }

    @Override
    public FunctionValue list() {
      Value[] values = assembled.values;
      for (int i = 0; i < values.length; i++) {
        Value value = at(first + i).explicit();
        if (value != values[i]) {
          values = values == assembled.values ? values.clone() : values;
          values[i] = value;
        }
      }
      assembled = values == assembled.values ? assembled : shape.withValues(values);
      return assembled;
    }
  }
}
