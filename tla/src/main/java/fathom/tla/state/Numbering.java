package fathom.tla.state;

import fathom.tla.value.Hashes;
import fathom.tla.value.Value;

/** Numbers 128-bit hashes from 1, so that a set can be a query's answer without being built. */
public final class Numbering {
  private static final int ENTRY_BYTES = 80;

  private final SlotTable table;
  private long[] hashes = new long[2 * 8];
  private int[] numbers = new int[8];
  private int size;

  /** Makes a numbering whose memory counts as the table's. */
  public Numbering(SlotTable table) {
    this.table = table;
  }

  /** Numbers a set of a collection's keys. */
  public int of(FlatCollection collection, IntList keys) {
    long high = 0;
    long low = 0;
    for (int i = 0; i < keys.size; i++) {
      Value key = collection.key(keys.items[i]).value;
      high += Hashes.highTerm(1, key.high());
      low += Hashes.lowTerm(1, key.low());
    }
    return of(high, low);
  }

  int of(long high, long low) {
    int at = find(high, low);
    if (numbers[at] != 0) {
      return numbers[at];
    }
    put(at, high, low, ++size);
    table.charge(ENTRY_BYTES);
    if (2 * size > numbers.length) {
      grow();
    }
    return size;
  }

  private int find(long high, long low) {
    int at = (int) high & (numbers.length - 1);
    while (numbers[at] != 0 && (hashes[2 * at] != high || hashes[2 * at + 1] != low)) {
      at = (at + 1) & (numbers.length - 1);
    }
    return at;
  }

  private void put(int at, long high, long low, int number) {
    hashes[2 * at] = high;
    hashes[2 * at + 1] = low;
    numbers[at] = number;
  }

  private void grow() {
    long[] oldHashes = hashes;
    int[] oldNumbers = numbers;
    hashes = new long[2 * oldHashes.length];
    numbers = new int[2 * oldNumbers.length];
    for (int i = 0; i < oldNumbers.length; i++) {
      if (oldNumbers[i] != 0) {
        long high = oldHashes[2 * i];
        put(find(high, oldHashes[2 * i + 1]), high, oldHashes[2 * i + 1], oldNumbers[i]);
      }
    }
  }
}
