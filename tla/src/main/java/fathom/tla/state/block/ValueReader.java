package fathom.tla.state.block;

import fathom.tla.value.BoolValue;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/** Decodes the values of a block that a {@link ValueWriter} wrote, each only when it is needed. */
final class ValueReader {
  private final Names names;
  private final Bytes in;
  private final int[] offsets;
  private final @Nullable Value[] decoded;

  /** Reads the number of nodes and their lengths, and leaves the input after the nodes. */
  ValueReader(Names names, Bytes in) {
    this.names = names;
    this.in = in;
    offsets = new int[in.getCount()];
    decoded = new Value[offsets.length];
    int total = 0;
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = total;
      total = in.requireBytes(total + in.getCount());
    }
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] += in.size;
    }
    in.size += total;
  }

  Value value(int reference) {
    return value(reference, offsets.length);
  }

  /** A node is written after its children, so no value can contain itself. */
  private Value value(int reference, int parent) {
    int payload = reference >>> 2;
    return switch (reference & 3) {
      case ValueWriter.SMALL ->
          payload < 2
              ? BoolValue.of(payload == 1)
              : IntValue.of(payload - 2 + ValueWriter.LEAST_SMALL);
      case ValueWriter.STRING -> names.string(payload);
      case ValueWriter.MODEL_VALUE -> names.modelValue(payload);
      default -> node(payload, parent);
    };
  }

  private Value node(int number, int parent) {
    if (number >= parent) {
      throw Bytes.damage("it refers to a value that is not written yet");
    }
    Value value = decoded[number];
    if (value == null) {
      int resume = in.size;
      in.size = offsets[number];
      value = readNode(number);
      decoded[number] = value;
      in.size = resume;
    }
    return value;
  }

  private Value readNode(int number) {
    int header = in.getVarint();
    int length = header >>> 3;
    return switch (header & 7) {
      case ValueWriter.SET_NODE -> FiniteSet.ofSorted(values(length, number));
      case ValueWriter.SEQUENCE_NODE -> FunctionValue.tuple(values(length, number));
      case ValueWriter.FUNCTION_NODE ->
          function(value(in.getVarint(), number), values(length, number));
      case ValueWriter.INT_NODE -> IntValue.of(in.getVarint());
      case ValueWriter.STRING_NODE -> names.string(text(length));
      case ValueWriter.MODEL_VALUE_NODE -> names.modelValue(text(length));
      default -> throw Bytes.damage("a value is of an unknown kind");
    };
  }

  private static Value function(Value domain, Value[] values) {
    if (!(domain instanceof FiniteSet keys) || keys.elements.length != values.length) {
      throw Bytes.damage("a function's values do not match its domain");
    }
    return FunctionValue.of(keys, values);
  }

  private Value[] values(int length, int parent) {
    Value[] values = new Value[in.requireBytes(length)];
    for (int i = 0; i < length; i++) {
      values[i] = value(in.getVarint(), parent);
    }
    return values;
  }

  private String text(int length) {
    char[] chars = new char[in.requireBytes(length)];
    for (int i = 0; i < length; i++) {
      chars[i] = (char) in.getVarint();
    }
    return String.valueOf(chars);
  }
}
