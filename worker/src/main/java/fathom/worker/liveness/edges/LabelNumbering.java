package fathom.worker.liveness.edges;

import java.util.Arrays;

/** Numbers the distinct labels from 0. A number means nothing without this table. */
public final class LabelNumbering {
  private final int words;
  private long[] content;

  /** Open addressing, at most half full: a label's number plus one, or zero. */
  private int[] slots = new int[16];

  private int size;

  public LabelNumbering(int words) {
    this.words = words;
    content = new long[words * slots.length / 2];
  }

  public int size() {
    return size;
  }

  /** Returns the label's number. It does not keep the array. */
  public int intern(long[] label) {
    int slot = find(label, 0);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    System.arraycopy(label, 0, content, size * words, words);
    slots[slot] = ++size;
    if (size * 2 == slots.length) {
      grow();
    }
    return size - 1;
  }

  private int find(long[] source, int from) {
    long hash = 0;
    for (int i = 0; i < words; i++) {
      hash = (Long.rotateLeft(hash, 29) + source[from + i]) * 0x9E3779B97F4A7C15L;
    }
    int slot = (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1L));
    while (slots[slot] != 0 && !isAt(slots[slot] - 1, source, from)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private boolean isAt(int number, long[] source, int from) {
    for (int i = 0; i < words; i++) {
      if (content[number * words + i] != source[from + i]) {
        return false;
      }
    }
    return true;
  }

  private void grow() {
    slots = new int[slots.length * 2];
    content = Arrays.copyOf(content, content.length * 2);
    for (int number = 0; number < size; number++) {
      slots[find(content, number * words)] = number + 1;
    }
  }

  long[] get(int number) {
    return Arrays.copyOfRange(content, number * words, (number + 1) * words);
  }

  public void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }
}
