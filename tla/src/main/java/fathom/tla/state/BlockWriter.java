package fathom.tla.state;

import fathom.model.Explorer;
import java.util.Arrays;

/**
 * Turns rows of ids into a block that needs no table to be understood.
 *
 * <p>A block is a format version, the number of states, the nodes of {@link ValueWriter}, and a
 * column for each slot. A column has a dictionary of its distinct values, and then each state's
 * position in it, in as few bits as that takes (0, 1, 2, 4, 8 or 16). A dictionary entry that is a
 * node carries its term, so a reader that knows the value need not decode it.
 */
public final class BlockWriter {
  static final int FORMAT = 1;

  private final SlotTable table;
  private final int slots;
  private final ValueWriter values = new ValueWriter();
  private final Bytes columns = new Bytes();
  private final Bytes out = new Bytes();

  /** For each id, its position in the column's dictionary plus one; 0 between columns. */
  private char[] positions = new char[0];

  private final int[] dictionary = new int[Explorer.Batch.MAX_STATES];
  private final char[] codes = new char[Explorer.Batch.MAX_STATES + 8];

  public BlockWriter(SlotTable table, int slots) {
    this.table = table;
    this.slots = slots;
  }

  /** Encodes states whose ids stand one row after another. */
  public byte[] encode(int[] rows, int count) {
    if (positions.length < table.size()) {
      positions = new char[table.size() + table.size() / 2];
    }
    values.clear();
    columns.size = 0;
    for (int slot = 0; slot < slots; slot++) {
      int distinct = number(rows, slot, count);
      writeDictionary(distinct);
      writeCodes(count, bitsFor(distinct));
    }
    out.size = 0;
    out.reserve(5 * (3 + values.lengths.size));
    out.putVarint(FORMAT);
    out.putVarint(count);
    out.putVarint(values.lengths.size);
    for (int i = 0; i < values.lengths.size; i++) {
      out.putVarint(values.lengths.items[i]);
    }
    out.put(values.nodes);
    out.put(columns);
    // A last zero lets a reader take two bytes at every code.
    out.reserve(1);
    out.putVarint(0);
    return Arrays.copyOf(out.array, out.size);
  }

  static int bitsFor(int distinct) {
    int bits = 32 - Integer.numberOfLeadingZeros(Math.max(0, distinct - 1));
    return bits <= 2 ? bits : bits <= 4 ? 4 : bits <= 8 ? 8 : 16;
  }

  private int number(int[] rows, int slot, int count) {
    char[] known = positions;
    int distinct = 0;
    for (int row = 0, at = slot; row < count; row++, at += slots) {
      int id = rows[at];
      int position = known[id];
      if (position == 0) {
        dictionary[distinct++] = id;
        position = distinct;
        known[id] = (char) position;
      }
      codes[row] = (char) (position - 1);
    }
    return distinct;
  }

  private void writeDictionary(int distinct) {
    columns.reserve(5 + 17 * distinct);
    columns.putVarint(distinct);
    for (int i = 0; i < distinct; i++) {
      int id = dictionary[i];
      positions[id] = 0;
      int reference = values.reference(table.value(id));
      columns.putVarint(reference);
      if ((reference & 3) == ValueWriter.NODE) {
        columns.putInt((int) (table.high(id) >>> 32));
        columns.putInt((int) table.high(id));
        columns.putInt(table.low(id));
      }
    }
  }

  private void writeCodes(int count, int bits) {
    int length = (count * bits + 7) / 8;
    columns.reserve(length);
    byte[] bytes = columns.array;
    char[] c = codes;
    int start = columns.size;
    Arrays.fill(c, count, count + 8, (char) 0);
    // One loop for each width, so that each is unrolled with constant shifts.
    switch (bits) {
      case 1 -> {
        for (int i = 0, r = 0; i < length; i++, r += 8) {
          int low = c[r] | c[r + 1] << 1 | c[r + 2] << 2 | c[r + 3] << 3;
          int high = c[r + 4] | c[r + 5] << 1 | c[r + 6] << 2 | c[r + 7] << 3;
          bytes[start + i] = (byte) (low | high << 4);
        }
      }
      case 2 -> {
        for (int i = 0, r = 0; i < length; i++, r += 4) {
          bytes[start + i] = (byte) (c[r] | c[r + 1] << 2 | c[r + 2] << 4 | c[r + 3] << 6);
        }
      }
      case 4 -> {
        for (int i = 0; i < length; i++) {
          bytes[start + i] = (byte) (c[2 * i] | c[2 * i + 1] << 4);
        }
      }
      case 8 -> {
        for (int i = 0; i < length; i++) {
          bytes[start + i] = (byte) c[i];
        }
      }
      default -> {
        for (int i = 0; i < length; i += 2) {
          bytes[start + i] = (byte) c[i / 2];
          bytes[start + i + 1] = (byte) (c[i / 2] >> 8);
        }
      }
    }
    columns.size += length;
  }
}
