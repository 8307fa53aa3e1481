package fathom.tla.state;

import fathom.model.Explorer;
import fathom.tla.value.Names;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads the states of a block that a {@link BlockWriter} made, as one thread's ids. */
public final class BlockReader {
  private static final VarHandle PAIRS =
      MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

  private final Names names;
  private final SlotTable table;

  /** The ids of the columns that hold one value; the others' are filled in for each state. */
  private final int[] fixed;

  /**
   * For each other column: its slot, where its codes start, their width, its dictionary's start and
   * its end.
   */
  private final IntList columns = new IntList();

  /** The ids of those columns' dictionaries. */
  private final IntList dictionaries = new IntList();

  private byte[] block = new byte[0];
  private int states;
  private long fixedHigh;
  private int fixedLow;

  /** The fingerprint of the state that was last read. */
  public long high;

  public int low;

  public BlockReader(Names names, SlotTable table, int slots) {
    this.names = names;
    this.table = table;
    fixed = new int[slots];
  }

  /**
   * Gives every value of the block an id, and returns the number of states.
   *
   * @throws IllegalArgumentException if the bytes are not a block of this model's states
   */
  public int open(byte[] bytes) {
    try {
      states = readColumns(bytes);
      return states;
    } catch (IndexOutOfBoundsException e) {
      throw Bytes.damage("it ends too early, or holds a name that the spec does not have");
    }
  }

  private int readColumns(byte[] bytes) {
    block = bytes;
    Bytes in = new Bytes(bytes);
    int format = in.getVarint();
    if (format != BlockWriter.FORMAT) {
      throw new IllegalArgumentException("a block of states has the unknown format " + format);
    }
    int count = in.getVarint();
    if (count < 0 || count > Explorer.Batch.MAX_STATES) {
      throw Bytes.damage("it has " + count + " states");
    }
    ValueReader values = new ValueReader(names, in);
    columns.size = 0;
    dictionaries.size = 0;
    fixedHigh = 0;
    fixedLow = 0;
    for (int slot = 0; slot < fixed.length; slot++) {
      readColumn(slot, count, in, values);
    }
    if (in.size >= bytes.length) {
      throw Bytes.damage("it ends too early");
    }
    return count;
  }

  private void readColumn(int slot, int count, Bytes in, ValueReader values) {
    int distinct = in.getVarint();
    if (distinct < 0 || distinct > count) {
      throw Bytes.damage("a column has more values than states");
    }
    if (distinct == 1) {
      fixed[slot] = readEntry(slot, in, values);
      fixedHigh += table.high(fixed[slot]);
      fixedLow += table.low(fixed[slot]);
      return;
    }
    int dictionary = dictionaries.size;
    for (int i = 0; i < distinct; i++) {
      dictionaries.add(readEntry(slot, in, values));
    }
    int bits = BlockWriter.bitsFor(distinct);
    columns.addAll(new int[] {slot, in.size, bits, dictionary, dictionaries.size}, 0, 5);
    in.size += (count * bits + 7) / 8;
  }

  /** Opens the same block again, after the table was cleared. */
  public void reopen() {
    if (block.length > 0) {
      open(block);
    }
  }

  private int readEntry(int slot, Bytes in, ValueReader values) {
    int reference = in.getVarint();
    if ((reference & 3) != ValueWriter.NODE) {
      return table.intern(slot, values.value(reference));
    }
    long termHigh = (long) in.getInt() << 32 | Integer.toUnsignedLong(in.getInt());
    int termLow = in.getInt();
    int id = table.find(slot, termHigh, termLow);
    if (id == 0) {
      id = table.intern(slot, values.value(reference));
      if (table.high(id) != termHigh || table.low(id) != termLow) {
        throw Bytes.damage("a value does not have the hash that is stored with it");
      }
    }
    return id;
  }

  /** Writes a state's ids to the start of an array, and works out its fingerprint. */
  public void read(int row, int[] ids) {
    if (row >= states) {
      throw Bytes.damage("it has too few states");
    }
    System.arraycopy(fixed, 0, ids, 0, fixed.length);
    byte[] bytes = block;
    int[] varying = columns.items;
    int[] known = dictionaries.items;
    long sumHigh = fixedHigh;
    int sumLow = fixedLow;
    for (int at = 0, end = columns.size; at < end; at += 5) {
      int bits = varying[at + 2];
      int bit = row * bits;
      int code = (char) PAIRS.get(bytes, varying[at + 1] + (bit >>> 3)) >>> (bit & 7);
      int entry = varying[at + 3] + (code & ((1 << bits) - 1));
      if (entry >= varying[at + 4]) {
        throw Bytes.damage("a state has a value that its column lacks");
      }
      int id = known[entry];
      ids[varying[at]] = id;
      sumHigh += table.high(id);
      sumLow += table.low(id);
    }
    high = sumHigh;
    low = sumLow;
  }
}
