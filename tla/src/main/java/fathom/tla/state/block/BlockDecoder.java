package fathom.tla.state.block;

import fathom.model.Explorer;
import fathom.tla.state.FlatCollection;
import fathom.tla.state.IntList;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateView;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;

/** Turns a block, of any format, into {@link BlockRows} of one thread's ids. */
final class BlockDecoder {
  /**
   * The first release's format has a column for each slot: a dictionary of its values, and each
   * state's position there in 0, 1, 2, 4, 8 or 16 bits.
   */
  private static final int COLUMNS_FORMAT = 1;

  /** The ids that occur in the block. */
  final IntList dictionary = new IntList();

  private final Names names;
  private final StateView view;
  private final SlotTable table;
  private final int slots;

  BlockDecoder(Names names, StateView view) {
    this.names = names;
    this.view = view;
    table = view.table();
    slots = view.layout().slots();
  }

  void decode(byte[] block, BlockRows rows) {
    Bytes in = new Bytes(block);
    int format = in.getVarint();
    if (format != BlockWriter.FORMAT && format != COLUMNS_FORMAT) {
      throw new IllegalArgumentException("a block of states has the unknown format " + format);
    }
    int count = in.getVarint();
    if (count < 0 || count > Explorer.Batch.MAX_STATES) {
      throw Bytes.damage("it has " + count + " states");
    }
    ValueReader values = new ValueReader(names, in);
    dictionary.size = 0;
    rows.clear();
    if (format == COLUMNS_FORMAT) {
      readColumns(count, in, values, rows);
    } else {
      readSteps(count, in, values, rows);
    }
  }

  private void readSteps(int count, Bytes in, ValueReader values, BlockRows rows) {
    for (int items = in.getCount(); items > 0; items--) {
      dictionary.add(readItem(in, values));
    }
    rows.counts.reserve(2 * count);
    int total = 0;
    for (int i = 0; i < 2 * count; i++) {
      int number = in.getVarint();
      rows.counts.items[rows.counts.size++] = number;
      total = in.requireBytes(total + in.requireBytes(i % 2 == 0 ? number >> 1 : number));
    }
    in.getFixed(rows.ids, total, BlockWriter.widthFor(dictionary.size));
    int[] ids = rows.ids.items;
    for (int i = 0; i < total; i++) {
      ids[i] = idAt(ids[i], 0);
    }
  }

  private int idAt(int position, int first) {
    if (position < 0 || position >= dictionary.size - first) {
      throw Bytes.damage("a state has a value that its dictionary lacks");
    }
    return dictionary.items[first + position];
  }

  private int readItem(Bytes in, ValueReader values) {
    int header = in.getVarint();
    int slot = header >>> BlockWriter.KIND_BITS;
    int kind = header & ((1 << BlockWriter.KIND_BITS) - 1);
    if (slot >= slots || kind > BlockWriter.NO_ENTRY) {
      throw Bytes.damage("a value belongs to no variable");
    }
    if (kind == BlockWriter.WHOLE) {
      return readWhole(slot, in, values);
    }
    FlatCollection collection = view.flatSlots().flatten(slot, kind < BlockWriter.ENTRY);
    FlatCollection.Key key = view.flatSlots().key(collection, values.value(in.getVarint()));
    Value value = kind == BlockWriter.ENTRY ? values.value(in.getVarint()) : null;
    return collection.idOf(key, kind == BlockWriter.ELEMENT ? BoolValue.TRUE : value);
  }

  private int readWhole(int slot, Bytes in, ValueReader values) {
    int reference = in.getVarint();
    if ((reference & 3) != ValueWriter.NODE) {
      return table.intern(slot, values.value(reference));
    }
    long termHigh = (long) in.getInt() << 32 | Integer.toUnsignedLong(in.getInt());
    int termLow = in.getInt();
    int id = table.find(slot, termHigh, termLow);
    if (id == 0) {
      id = table.intern(slot, values.value(reference));
      if (table.high(id) != termHigh || (int) table.low(id) != termLow) {
        throw Bytes.damage("a value does not have the hash that is stored with it");
      }
    }
    return id;
  }

  /** Makes each row a whole base, with a step that changes nothing. */
  private void readColumns(int count, Bytes in, ValueReader values, BlockRows rows) {
    for (int row = 0; row < count; row++) {
      rows.counts.add(2 * slots + 1);
      rows.counts.add(0);
    }
    rows.ids.reserve(count * slots);
    rows.ids.size = count * slots;
    for (int slot = 0; slot < slots; slot++) {
      int first = dictionary.size;
      int distinct = in.getCount();
      for (int i = 0; i < distinct; i++) {
        dictionary.add(readWhole(slot, in, values));
      }
      int needed = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, distinct - 1));
      int bits = needed <= 2 ? needed : needed <= 4 ? 4 : needed <= 8 ? 8 : 16;
      for (int row = 0; row < count; row++) {
        int at = in.size + row * bits / 8;
        int pair = (in.array[at] & 0xff) | (bits == 16 ? (in.array[at + 1] & 0xff) << 8 : 0);
        rows.ids.items[row * slots + slot] =
            idAt((pair >>> (row * bits % 8)) & ((1 << bits) - 1), first);
      }
      in.size += (count * bits + 7) / 8;
    }
  }
}
