package fathom.tla.state.block;

import fathom.tla.state.FlatCollection;
import fathom.tla.state.IntList;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.Objects;

/**
 * Turns {@link BlockRows} into a block that needs no table to be understood.
 *
 * <p>A block is a format version, the number of states, the nodes of {@link ValueWriter}, a
 * dictionary, the rows' counts, and their ids as positions in the dictionary, in 1, 2 or 4 bytes
 * each. An item of the dictionary is a slot of the layout and a kind, and then a value, a key or
 * both. A whole value that is a node carries its term, so a reader that knows the value need not
 * decode it.
 */
public final class BlockWriter {
  static final int FORMAT = 2;

  // The kinds of item.
  static final int WHOLE = 0;
  static final int ELEMENT = 1;
  static final int NO_ELEMENT = 2;
  static final int ENTRY = 3;
  static final int NO_ENTRY = 4;
  static final int KIND_BITS = 3;

  private final SlotTable table;
  private final StateVectors state;
  private final ValueWriter values = new ValueWriter();
  private final Bytes items = new Bytes();
  private final Bytes out = new Bytes();

  /** For each id, its position in the dictionary plus one; 0 between blocks. */
  private int[] positions = new int[0];

  private final IntList dictionary = new IntList();

  public BlockWriter(StateView view) {
    table = view.table();
    state = view.vectors;
  }

  /** Encodes the rows, and empties them. */
  public byte[] encode(BlockRows rows) {
    number(rows.ids);
    values.clear();
    items.size = 0;
    items.reserve(5 + 22 * dictionary.size);
    items.putVarint(dictionary.size);
    for (int i = 0; i < dictionary.size; i++) {
      positions[dictionary.items[i]] = 0;
      writeItem(dictionary.items[i]);
    }
    out.size = 0;
    out.reserve(5 * (3 + values.lengths.size));
    out.putVarint(FORMAT);
    out.putVarint(rows.size());
    out.putVarint(values.lengths.size);
    out.putVarints(values.lengths);
    out.put(values.nodes);
    out.put(items);
    out.putVarints(rows.counts);
    out.putFixed(rows.ids, widthFor(dictionary.size));
    rows.clear();
    return Arrays.copyOf(out.array, out.size);
  }

  static int widthFor(int items) {
    return items <= 1 << 8 ? 1 : items <= 1 << 16 ? 2 : 4;
  }

  /** Replaces each id by its position in a new dictionary. */
  private void number(IntList ids) {
    if (positions.length < table.size()) {
      positions = new int[table.size() + table.size() / 2];
    }
    dictionary.size = 0;
    int[] known = positions;
    int[] all = ids.items;
    for (int i = 0, end = ids.size; i < end; i++) {
      int position = known[all[i]];
      if (position == 0) {
        dictionary.add(all[i]);
        position = dictionary.size;
        known[all[i]] = position;
      }
      all[i] = position - 1;
    }
  }

  private void writeItem(int id) {
    int slot = table.slot(id);
    Value value = table.value(id);
    if (slot < state.fixedSlots) {
      int reference = values.reference(Objects.requireNonNull(value));
      items.putVarint(slot << KIND_BITS | WHOLE);
      items.putVarint(reference);
      if ((reference & 3) == ValueWriter.NODE) {
        items.putInt((int) (table.high(id) >>> 32));
        items.putInt((int) table.high(id));
        items.putInt((int) table.low(id));
      }
      return;
    }
    FlatCollection.Key key = state.key(slot);
    int kind = (key.collection.isSet ? ELEMENT : ENTRY) + (value == null ? 1 : 0);
    items.putVarint(key.collection.slot << KIND_BITS | kind);
    items.putVarint(values.reference(key.value));
    if (value != null && kind == ENTRY) {
      items.putVarint(values.reference(value));
    }
  }
}
