package fathom.tla.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Interval;
import fathom.tla.value.Names;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of {@code IOSerialize}: a byte for the kind of a value, and then its parts. A string or
 * a compound value that came before may be given by its number. Model values are left out, since
 * TLC stores only their positions in a table of the run that wrote them.
 */
public record BinaryFormat(boolean isCompressed) implements DataStore.Format {
  @Override
  public Value parse(String path, byte[] content, Names names, @Nullable LogLines lines) {
    try {
      var in = new ByteArrayInputStream(isCompressed ? PackedData.unzip(content) : content);
      return new Decoder(new DataInputStream(in), names, new ArrayList<>()).value();
    } catch (IOException e) {
      String reason = e instanceof EOFException ? "it ends too early" : e.getMessage();
      throw EvalError.inData(path + " is not a file of IOSerialize: " + reason);
    }
  }

  public byte[] encode(Value value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(isCompressed ? new GZIPOutputStream(bytes) : bytes)) {
      write(value, out);
    }
    return bytes.toByteArray();
  }

  private static void write(Value any, DataOutputStream out) throws IOException {
    Value value = any.explicit();
    if (value instanceof BoolValue) {
      BinaryEncoding.truth(value == BoolValue.TRUE, out);
    } else if (value instanceof IntValue integer) {
      BinaryEncoding.integer(integer.number, out);
    } else if (value instanceof StringValue string
        && ISO_8859_1.newEncoder().canEncode(string.text)) {
      BinaryEncoding.string(string.text, out);
    } else if (value instanceof FiniteSet set) {
      BinaryEncoding.beginSet(set.size(), out);
      for (Value element : set.elements) {
        write(element, out);
      }
    } else if (value instanceof FunctionValue function) {
      writeFunction(function, out);
    } else {
      throw EvalError.unsupported("IOSerialize of " + value);
    }
  }

  private static void writeFunction(FunctionValue function, DataOutputStream out)
      throws IOException {
    int size = function.values.length;
    BinaryEncoding.beginFunction(function.isSequence(), size, out);
    for (int i = 0; i < size; i++) {
      if (!function.isSequence()) {
        write(function.key(i), out);
      }
      write(function.values[i], out);
    }
  }

  /** Reads values. One that is numbered has its number before its parts have theirs. */
  private record Decoder(DataInputStream in, Names names, List<@Nullable Value> numbered) {
    Value value() throws IOException {
      int kind = in.readByte();
      return switch (kind) {
        case BinaryEncoding.BOOLEAN -> BoolValue.of(in.readBoolean());
        case BinaryEncoding.INTEGER -> IntValue.of(in.readInt());
        case BinaryEncoding.INTERVAL -> new Interval(in.readInt(), in.readInt());
        case BinaryEncoding.MODEL_VALUE ->
            throw EvalError.unsupported("IODeserialize of a model value");
        case BinaryEncoding.REFERENCE -> earlier(natural());
        default -> {
          int number = numbered.size();
          numbered.add(null);
          Value value = compound(kind);
          numbered.set(number, value);
          yield value;
        }
      };
    }

    private Value earlier(int number) throws IOException {
      Value value = number >= 0 && number < numbered.size() ? numbered.get(number) : null;
      if (value == null) {
        throw new IOException("it refers to a value that it lacks");
      }
      return value;
    }

    private Value compound(int kind) throws IOException {
      return switch (kind) {
        case BinaryEncoding.STRING -> string();
        case BinaryEncoding.SET -> FiniteSet.of(values(Math.abs(in.readInt())));
        case BinaryEncoding.TUPLE -> FunctionValue.tuple(values(natural()));
        case BinaryEncoding.RECORD -> pairs(Math.abs(in.readInt()));
        case BinaryEncoding.FUNCTION -> function(natural());
        default -> throw new IOException("it has a value of the unknown kind " + kind);
      };
    }

    private Value string() throws IOException {
      in.readLong();
      byte[] text = new byte[within(in.readInt())];
      in.readFully(text);
      return names.string(new String(text, ISO_8859_1));
    }

    private Value function(int size) throws IOException {
      if (in.readByte() != BinaryEncoding.ON_INTERVAL) {
        return pairs(size);
      }
      var domain = new Interval(in.readInt(), in.readInt());
      if (domain.size() != size) {
        throw new IOException("a function does not fit its domain");
      }
      return FunctionValue.of(domain, values(size));
    }

    private Value pairs(int size) throws IOException {
      Map<Value, Value> pairs = new HashMap<>();
      for (int i = 0; i < size; i++) {
        pairs.put(value(), value());
      }
      return FunctionValue.of(pairs);
    }

    private Value[] values(int size) throws IOException {
      Value[] values = new Value[within(size)];
      for (int i = 0; i < size; i++) {
        values[i] = value();
      }
      return values;
    }

    /** A size past the end of the file must not be allocated. */
    private int within(int size) throws IOException {
      if (size < 0 || size > in.available()) {
        throw new EOFException();
      }
      return size;
    }

    private int natural() throws IOException {
      int first = in.readShort();
      return first >= 0 ? first : -(first << 16 | in.readUnsignedShort());
    }
  }
}
