package fathom.model.state;

import fathom.model.value.BoolValue;
import fathom.model.value.FiniteSet;
import fathom.model.value.FunctionValue;
import fathom.model.value.IntValue;
import fathom.model.value.Names;
import fathom.model.value.SetValue;
import fathom.model.value.Value;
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
    offsets = new int[in.getVarint()];
    decoded = new Value[offsets.length];
    int total = 0;
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = total;
      total += in.getVarint();
    }
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] += in.size;
    }
    in.size += total;
  }

  Value value(int reference) {
    int payload = reference >>> 2;
    return switch (reference & 3) {
      case ValueWriter.SMALL ->
          payload < 2
              ? BoolValue.of(payload == 1)
              : IntValue.of(payload - 2 + ValueWriter.LEAST_SMALL);
      case ValueWriter.STRING -> names.string(payload);
      case ValueWriter.MODEL_VALUE -> names.modelValue(payload);
      default -> node(payload);
    };
  }

  private Value node(int number) {
    Value value = decoded[number];
    if (value == null) {
      int resume = in.size;
      in.size = offsets[number];
      value = readNode();
      decoded[number] = value;
      in.size = resume;
    }
    return value;
  }

  private Value readNode() {
    int header = in.getVarint();
    int length = header >>> 3;
    return switch (header & 7) {
      case ValueWriter.SET_NODE -> FiniteSet.ofSorted(values(length));
      case ValueWriter.SEQUENCE_NODE -> FunctionValue.tuple(values(length));
      case ValueWriter.FUNCTION_NODE ->
          FunctionValue.of((SetValue) value(in.getVarint()), values(length));
      case ValueWriter.INT_NODE -> IntValue.of(in.getVarint());
      case ValueWriter.STRING_NODE -> names.string(text(length));
      default -> names.modelValue(text(length));
    };
  }

  private Value[] values(int length) {
    Value[] values = new Value[length];
    for (int i = 0; i < length; i++) {
      values[i] = value(in.getVarint());
    }
    return values;
  }

  private String text(int length) {
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) {
      chars[i] = (char) in.getVarint();
    }
    return String.valueOf(chars);
  }
}
