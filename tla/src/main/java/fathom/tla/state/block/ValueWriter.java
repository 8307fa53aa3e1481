package fathom.tla.state.block;

import fathom.tla.state.IntList;
import fathom.tla.value.Atom;
import fathom.tla.value.BoolValue;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.Arrays;

/**
 * Encodes the values of one block. Each is a reference: a small scalar stands in the reference
 * itself, and any other value is a node, written once however often it occurs.
 *
 * <p>A reference is a varint whose low two bits give its kind. A node is a varint of its length and
 * kind, and then its children's references.
 */
final class ValueWriter {
  static final int NODE = 0;
  static final int SMALL = 1;
  static final int STRING = 2;
  static final int MODEL_VALUE = 3;

  /** Small scalars are FALSE, TRUE, and then the integers from this one. */
  static final int LEAST_SMALL = -2;

  static final int SET_NODE = 0;
  static final int SEQUENCE_NODE = 1;
  static final int FUNCTION_NODE = 2;
  static final int INT_NODE = 3;
  static final int STRING_NODE = 4;
  static final int MODEL_VALUE_NODE = 5;

  final Bytes nodes = new Bytes();

  /** The references of the children of the nodes being written. */
  private final IntList pending = new IntList();

  /**
   * Open addressing: a node's hash, and in the same position of {@link #numbers} its number + 1.
   */
  private long[] hashes = new long[2 * 256];

  private int[] numbers = new int[256];

  /** The length in bytes of each node. */
  final IntList lengths = new IntList();

  void clear() {
    if (numbers.length > 256 && lengths.size < numbers.length / 64) {
      hashes = new long[2 * 256];
      numbers = new int[256];
    }
    Arrays.fill(numbers, 0);
    nodes.size = 0;
    lengths.size = 0;
  }

  int reference(Value value) {
    if (value instanceof IntValue integer) {
      if (integer.number >= LEAST_SMALL && integer.number < 1 << 28) {
        return (integer.number - LEAST_SMALL + 2) << 2 | SMALL;
      }
    } else if (value instanceof Atom atom) {
      if (atom.rank != Atom.UNRANKED) {
        return atom.rank << 2 | (atom instanceof StringValue ? STRING : MODEL_VALUE);
      }
    } else if (value instanceof BoolValue) {
      return (value == BoolValue.TRUE ? 1 : 0) << 2 | SMALL;
    }
    int number = numbers[position(value.high(), value.low())];
    return (number != 0 ? number - 1 : write(value.explicit())) << 2 | NODE;
  }

  private int write(Value value) {
    int mark = pending.size;
    int header = addChildren(value);
    int start = nodes.size;
    nodes.reserve(5 * (1 + pending.size - mark));
    nodes.putVarint(header);
    for (int i = mark; i < pending.size; i++) {
      nodes.putVarint(pending.items[i]);
    }
    pending.size = mark;
    lengths.add(nodes.size - start);
    if (2 * lengths.size > numbers.length) {
      grow();
    }
    remember(value.high(), value.low(), lengths.size);
    return lengths.size - 1;
  }

  /** Puts what follows the header on the pending list, and returns the header. */
  private int addChildren(Value value) {
    if (value instanceof FunctionValue function) {
      if (function.keys != null) {
        pending.add(reference(function.keys));
      }
      return addAll(function.values) | (function.keys == null ? SEQUENCE_NODE : FUNCTION_NODE);
    }
    if (value instanceof FiniteSet set) {
      return addAll(set.elements) | SET_NODE;
    }
    if (value instanceof Atom atom) {
      atom.text.chars().forEach(pending::add);
      return atom.text.length() << 3
          | (atom instanceof StringValue ? STRING_NODE : MODEL_VALUE_NODE);
    }
    pending.add(((IntValue) value).number);
    return INT_NODE;
  }

  private int addAll(Value[] values) {
    for (Value value : values) {
      pending.add(reference(value));
    }
    return values.length << 3;
  }

  private int position(long high, long low) {
    int mask = numbers.length - 1;
    int at = (int) high & mask;
    while (numbers[at] != 0 && (hashes[2 * at] != high || hashes[2 * at + 1] != low)) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private void remember(long high, long low, int number) {
    int at = position(high, low);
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
        remember(oldHashes[2 * i], oldHashes[2 * i + 1], oldNumbers[i]);
      }
    }
  }
}
