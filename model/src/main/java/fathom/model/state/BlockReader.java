package fathom.model.state;

import fathom.model.value.Names;

/** Reads the states of a block that a {@link BlockWriter} made, as one thread's ids. */
public final class BlockReader {
  private final Names names;
  private final SlotTable table;

  /** For each slot: where its codes start in bits, their width, and where its dictionary starts. */
  private final int[] columns;

  /** The ids of all columns' dictionaries. */
  private final IntList dictionaries = new IntList();

  private byte[] block = new byte[0];

  public BlockReader(Names names, SlotTable table, int slots) {
    this.names = names;
    this.table = table;
    columns = new int[3 * slots];
  }

  /** Gives every value of the block an id, and returns the number of states. */
  public int open(byte[] bytes) {
    block = bytes;
    Bytes in = new Bytes(bytes);
    int format = in.getVarint();
    if (format != BlockWriter.FORMAT) {
      throw new IllegalArgumentException("a block of states has the unknown format " + format);
    }
    int count = in.getVarint();
    ValueReader values = new ValueReader(names, in);
    dictionaries.size = 0;
    for (int at = 0; at < columns.length; at += 3) {
      int distinct = in.getVarint();
      columns[at + 2] = dictionaries.size;
      for (int i = 0; i < distinct; i++) {
        dictionaries.add(readEntry(at / 3, in, values));
      }
      int bits = BlockWriter.bitsFor(distinct);
      // A column without codes points at the start, so that every column can be read alike.
      columns[at] = bits == 0 ? 0 : in.size;
      columns[at + 1] = bits;
      in.size += (count * bits + 7) / 8;
    }
    return count;
  }

  /** Opens the same block again, after the table was cleared. */
  public void reopen() {
    if (block.length > 0) {
      open(block);
    }
  }

  private int readEntry(int slot, Bytes in, ValueReader values) {
    int reference = in.getVarint();
    int id = 0;
    if ((reference & 3) == ValueWriter.NODE) {
      long high = (long) in.getInt() << 32 | Integer.toUnsignedLong(in.getInt());
      id = table.find(slot, high, in.getInt());
    }
    return id != 0 ? id : table.intern(slot, values.value(reference));
  }

  /** Writes a state's ids to the start of an array. */
  public void read(int row, int[] ids) {
    byte[] bytes = block;
    int[] layout = columns;
    int[] known = dictionaries.items;
    for (int slot = 0, at = 0; at < layout.length; slot++, at += 3) {
      int bits = layout[at + 1];
      int bit = row * bits;
      int index = layout[at] + (bit >>> 3);
      int code = (bytes[index] & 0xff) >>> (bit & 7);
      code = bits == 16 ? code | (bytes[index + 1] & 0xff) << 8 : code & ((1 << bits) - 1);
      ids[slot] = known[layout[at + 2] + code];
    }
  }
}
