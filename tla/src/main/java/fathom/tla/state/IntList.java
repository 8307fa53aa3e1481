package fathom.tla.state;

import java.util.Arrays;

/** A growing array of ints, open to the hot loops that fill and scan it. */
public final class IntList {
  public int[] items;
  public int size;

  public IntList() {
    this(64);
  }

  public IntList(int capacity) {
    items = new int[capacity];
  }

  public void add(int item) {
    reserve(1);
    items[size++] = item;
  }

  public void addAll(int[] source, int from, int count) {
    reserve(count);
    System.arraycopy(source, from, items, size, count);
    size += count;
  }

  public void reserve(int more) {
    if (size + more > items.length) {
      items = Arrays.copyOf(items, Math.max(size + more, size + size / 2));
    }
  }
}
