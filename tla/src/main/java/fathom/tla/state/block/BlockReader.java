package fathom.tla.state.block;

import fathom.tla.state.IntList;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.Names;
import java.util.Arrays;

/**
 * Makes the states of a block current, one after another. It touches only the slots in which a
 * state differs from the one before.
 */
public final class BlockReader {
  private final SlotTable table;
  private final StateVectors state;
  private final BlockDecoder decoder;
  private final BlockRows rows;
  private byte[] block = new byte[0];

  /** The next row whose moves are not in the base, and where its ids start. */
  private int nextRow;

  private int nextId;

  /** For each slot, its id in the base; 0 for a key that the base has not had. */
  private int[] base = new int[0];

  /** The slots in which the current state may differ from the base. */
  private final IntList stale = new IntList();

  /** The ids of the base that a step covers, and those that the current state is to get. */
  private final IntList covered = new IntList();

  private final IntList wanted = new IntList();

  /** The end of the state's log after the latest call of {@link #select}. */
  private long logged = -1;

  public BlockReader(Names names, StateView view) {
    table = view.table();
    state = view.vectors;
    decoder = new BlockDecoder(names, view);
    rows = new BlockRows(state);
  }

  /**
   * Gives every value of the block an id, and returns the number of states.
   *
   * @throws IllegalArgumentException if the bytes are not a block of this model's states
   */
  public int open(byte[] bytes) {
    block = bytes;
    try {
      decoder.decode(bytes, rows);
    } catch (IndexOutOfBoundsException e) {
      rows.clear();
      throw Bytes.damage("it ends too early, or holds a name that the spec does not have");
    }
    nextRow = Integer.MAX_VALUE;
    return rows.size();
  }

  /** Opens the same block again, after the table was cleared. */
  public void reopen() {
    if (block.length > 0) {
      open(block);
    }
  }

  /**
   * Makes a state of the block the current one. Going back costs a pass over the rows before it.
   */
  public void select(int row) {
    if (row >= rows.size()) {
      throw Bytes.damage("it has too few states");
    }
    boolean isAnyStale = logged != state.log.end();
    if (row < nextRow) {
      rewind();
      isAnyStale = true;
    }
    int[] counts = rows.counts.items;
    int[] ids = rows.ids.items;
    int stepStart = nextId;
    for (; nextRow <= row; nextRow++) {
      int moves = counts[2 * nextRow];
      if (moves != 0) {
        isAnyStale |= moveBase(moves);
      }
      stepStart = nextId;
      nextId += counts[2 * nextRow + 1];
    }
    if (isAnyStale) {
      markAllStale();
    }
    // The step goes into the base for a moment, so that each slot is set to its final id at once.
    int moved = stale.size;
    int changed = nextId - stepStart;
    stale.reserve(changed);
    covered.reserve(changed);
    int[] slots = stale.items;
    for (int i = 0; i < changed; i++) {
      int slot = table.slot(ids[stepStart + i]);
      slots[moved + i] = slot;
      covered.items[i] = base[slot];
      base[slot] = ids[stepStart + i];
    }
    wanted.size = 0;
    wanted.reserve(moved + changed);
    for (int i = 0; i < moved + changed; i++) {
      wanted.items[i] = base[slots[i]] != 0 ? base[slots[i]] : absentId(slots[i]);
    }
    wanted.size = moved + changed;
    state.setAll(wanted);
    for (int i = 0; i < changed; i++) {
      slots[i] = slots[moved + i];
      base[slots[i]] = covered.items[i];
    }
    stale.size = changed;
    logged = state.log.end();
  }

  private void rewind() {
    nextRow = 0;
    nextId = 0;

    stale.size = 0;
    if (base.length < state.slotCount()) {
      base = new int[2 * state.slotCount()];
    }
    Arrays.fill(base, 0, state.slotCount(), 0);
  }

  /** Applies the next row's moves, and returns whether they are a whole state. */
  private boolean moveBase(int moves) {
    boolean isWhole = (moves & 1) != 0;
    for (int i = 0;
        isWhole && state.slotCount() > state.fixedSlots && i < decoder.dictionary.size;
        i++) {
      base[table.slot(decoder.dictionary.items[i])] = 0;
    }
    stale.reserve(moves / 2);
    int[] ids = rows.ids.items;
    for (int end = nextId + moves / 2; nextId < end; nextId++) {
      int slot = table.slot(ids[nextId]);
      base[slot] = ids[nextId];
      stale.items[stale.size++] = slot;
    }
    return isWhole;
  }

  /** Marks each slot that the current state or the base has a value in. */
  private void markAllStale() {
    stale.size = 0;
    state.list(stale);
    for (int i = 0; i < stale.size; i++) {
      stale.items[i] = i < state.fixedSlots ? i : table.slot(stale.items[i]);
    }
    for (int i = 0; state.slotCount() > state.fixedSlots && i < decoder.dictionary.size; i++) {
      stale.add(table.slot(decoder.dictionary.items[i]));
    }
    if (base.length < state.slotCount()) {
      base = Arrays.copyOf(base, 2 * state.slotCount());
    }
  }

  private int absentId(int slot) {
    if (slot < state.fixedSlots) {
      throw Bytes.damage("a state lacks a variable");
    }
    return state.absentId(slot);
  }
}
