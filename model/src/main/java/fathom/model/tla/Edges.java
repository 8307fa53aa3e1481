package fathom.model.tla;

import java.util.Arrays;

/** A hash table from a branch of the {@link Memo} and a slot's id to a node. */
final class Edges {
  private static final int INITIAL = 256;

  /** Branch, id and node, side by side so that a lookup touches one cache line. No branch is 0. */
  private int[] entries = new int[3 * INITIAL];

  private int mask = INITIAL - 1;
  private int size;

  /** Counts the room for the next doubling too. */
  long bytes() {
    return 6L * 12 * size;
  }

  /** Returns the node, or -1. */
  int find(int branch, int id) {
    int[] table = entries;
    for (int at = hash(branch, id) & mask; ; at = (at + 1) & mask) {
      int found = table[3 * at];
      if (found == branch && table[3 * at + 1] == id) {
        return table[3 * at + 2];
      }
      if (found == 0) {
        return -1;
      }
    }
  }

  void put(int branch, int id, int node) {
    if (2 * ++size > mask) {
      int[] old = entries;
      entries = new int[2 * old.length];
      mask = 2 * mask + 1;
      for (int i = 0; i < old.length; i += 3) {
        if (old[i] != 0) {
          insert(old[i], old[i + 1], old[i + 2]);
        }
      }
    }
    insert(branch, id, node);
  }

  void clear() {
    Arrays.fill(entries, 0);
    size = 0;
  }

  private void insert(int branch, int id, int node) {
    int at = hash(branch, id) & mask;
    while (entries[3 * at] != 0) {
      at = (at + 1) & mask;
    }
    entries[3 * at] = branch;
    entries[3 * at + 1] = id;
    entries[3 * at + 2] = node;
  }

  private static int hash(int branch, int id) {
    return (int) ((((long) id << 32) + branch) * 0x9e3779b97f4a7c15L >>> 37);
  }
}
