package fathom.tla.state.block;

import fathom.tla.state.IntList;
import java.util.Arrays;

/** A byte array with a position, for the codec's hot loops. A writer reserves room first. */
final class Bytes {
  byte[] array;

  /** How much has been written, or read. */
  int size;

  Bytes() {
    this(new byte[1024]);
  }

  Bytes(byte[] array) {
    this.array = array;
  }

  void reserve(int more) {
    if (size + more > array.length) {
      array = Arrays.copyOf(array, Math.max(size + more, 2 * size));
    }
  }

  void put(Bytes other) {
    reserve(other.size);
    System.arraycopy(other.array, 0, array, size, other.size);
    size += other.size;
  }

  void putVarint(int number) {
    int rest = number;
    while ((rest & ~0x7f) != 0) {
      array[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    array[size++] = (byte) rest;
  }

  void putVarints(IntList numbers) {
    reserve(5 * numbers.size);
    for (int i = 0; i < numbers.size; i++) {
      putVarint(numbers.items[i]);
    }
  }

  /** Writes numbers of 1, 2 or 4 bytes each, as one plane for each byte, the least first. */
  void putFixed(IntList numbers, int width) {
    reserve(width * numbers.size);
    int[] items = numbers.items;
    byte[] bytes = array;
    for (int shift = 0; shift < Byte.SIZE * width; shift += Byte.SIZE) {
      for (int i = 0, at = size, end = numbers.size; i < end; i++) {
        bytes[at + i] = (byte) (items[i] >>> shift);
      }
      size += numbers.size;
    }
  }

  /** Reads what {@link #putFixed} wrote, into an empty list. */
  void getFixed(IntList numbers, int count, int width) {
    numbers.reserve(count);
    numbers.size = count;
    int[] items = numbers.items;
    byte[] bytes = array;
    Arrays.fill(items, 0, count, 0);
    for (int shift = 0; shift < Byte.SIZE * width; shift += Byte.SIZE) {
      for (int i = 0, at = size; i < count; i++) {
        items[i] |= (bytes[at + i] & 0xff) << shift;
      }
      size += count;
    }
  }

  int getVarint() {
    int number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[size++];
      number |= (next & 0x7f) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  /** Reads a number of things that take at least a byte each, so that it is safe to allocate. */
  int getCount() {
    return requireBytes(getVarint());
  }

  /** Makes sure that so many bytes are left to read, and returns that number. */
  int requireBytes(int count) {
    if (count < 0 || count > array.length - size) {
      throw damage("a length reaches past its end");
    }
    return count;
  }

  static IllegalArgumentException damage(String how) {
    return new IllegalArgumentException("a block of states is damaged: " + how);
  }

  void putInt(int number) {
    for (int shift = 0; shift < 32; shift += 8) {
      array[size++] = (byte) (number >>> shift);
    }
  }

  int getInt() {
    int number = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      number |= (array[size++] & 0xff) << shift;
    }
    return number;
  }
}
