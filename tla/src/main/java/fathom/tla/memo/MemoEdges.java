package fathom.tla.memo;

import java.util.Arrays;

/** A hash table from a branch of the {@link Memo} and a slot's id to an edge. */
final class MemoEdges {
  private static final int INITIAL = 256;

  /** Keys and edges side by side, so that a lookup touches one cache line. No key is 0. */
  private long[] entries = new long[2 * INITIAL];

  private int size;

  /** Counts the room for the next doubling too. */
  long bytes() {
    return 5L * 16 * size;
  }

  /** Returns the edge, or -1. */
  long find(int branch, int id) {
    long[] table = entries;
    long key = (long) id << 32 | branch;
    for (int at = start(key, table); ; at = (at + 2) & (table.length - 1)) {
      if (table[at] == key) {
        return table[at + 1];
      }
      if (table[at] == 0) {
        return -1;
      }
    }
  }

  void put(int branch, int id, long edge) {
    if (4 * ++size > entries.length) {
      long[] old = entries;
      entries = new long[2 * old.length];
      for (int i = 0; i < old.length; i += 2) {
        if (old[i] != 0) {
          insert(old[i], old[i + 1]);
        }
      }
    }
    insert((long) id << 32 | branch, edge);
  }

  void clear() {
    Arrays.fill(entries, 0);
    size = 0;
  }

  private void insert(long key, long edge) {
    int at = start(key, entries);
    while (entries[at] != 0) {
      at = (at + 2) & (entries.length - 1);
    }
    entries[at] = key;
    entries[at + 1] = edge;
  }

  private static int start(long key, long[] table) {
    return (int) ((key * 0x9e3779b97f4a7c15L) >>> 34) & (table.length - 2);
  }
}
