package fathom.tla.expand;

import java.util.Arrays;

/** A hash table from the successors of one state to sets of bits. It is emptied for each state. */
final class StepLabels {
  /** An entry is the two halves of a fingerprint, the second with a generation, and the bits. */
  private static final int KEY_WORDS = 2;

  private final int entryWords;
  private long[] entries;
  private int capacity = 32;
  private int size;

  /** An entry of an earlier generation is free, so emptying the table costs nothing. */
  private int generation = 1;

  StepLabels(int words) {
    entryWords = KEY_WORDS + words;
    entries = new long[capacity * entryWords];
  }

  void clear() {
    size = 0;
    if (++generation == 0) {
      Arrays.fill(entries, 0);
      generation = 1;
    }
  }

  void add(long high, int low, int bit) {
    if (2 * size >= capacity) {
      grow();
    }
    int at = find(high, low);
    if (!isUsed(entries, at)) {
      size++;
      entries[at] = high;
      entries[at + 1] = withGeneration(low);
      for (int word = KEY_WORDS; word < entryWords; word++) {
        entries[at + word] = 0;
      }
    }
    entries[at + KEY_WORDS + (bit >>> 6)] |= 1L << bit;
  }

  /** Adds a successor's bits, if it has any, to a label. */
  void addTo(long[] label, long high, int low) {
    int at = find(high, low);
    if (isUsed(entries, at)) {
      for (int word = 0; word < label.length; word++) {
        label[word] |= entries[at + KEY_WORDS + word];
      }
    }
  }

  private int find(long high, int low) {
    for (int slot = (int) high; ; slot++) {
      int at = (slot & (capacity - 1)) * entryWords;
      if (!isUsed(entries, at) || (entries[at] == high && entries[at + 1] == withGeneration(low))) {
        return at;
      }
    }
  }

  private long withGeneration(int low) {
    return (long) generation << 32 | Integer.toUnsignedLong(low);
  }

  private boolean isUsed(long[] table, int at) {
    return (int) (table[at + 1] >>> 32) == generation;
  }

  private void grow() {
    long[] old = entries;
    capacity *= 2;
    entries = new long[capacity * entryWords];
    for (int at = 0; at < old.length; at += entryWords) {
      if (isUsed(old, at)) {
        System.arraycopy(old, at, entries, find(old[at], (int) old[at + 1]), entryWords);
      }
    }
  }
}
