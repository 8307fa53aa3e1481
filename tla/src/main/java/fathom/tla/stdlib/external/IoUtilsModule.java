package fathom.tla.stdlib.external;

import fathom.tla.data.BinaryFormat;
import fathom.tla.data.DataStore;
import fathom.tla.data.LogLines;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code IOUtils}, without the operators that run a command. */
public final class IoUtilsModule {
  private static final String READ_FAILURE = "Deserialize error reading from the file: ";

  private IoUtilsModule() {}

  public static int atoi(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new EvalError("atoi needs the text of a 32-bit integer, but found \"" + text + "\"");
    }
  }

  public static FunctionValue environment(EvalContext context) {
    return data(context).variables();
  }

  /** Does {@code name \in DOMAIN IOEnv}, which asks for that one variable. */
  public static boolean hasVariable(EvalContext context, Value name) {
    return name instanceof StringValue string
        ? data(context).variable(string.text) != null
        : environment(context).domain().contains(name);
  }

  /** Does {@code IOEnv[name]}. */
  public static Value variable(EvalContext context, String name) {
    String value = data(context).variable(name);
    if (value == null) {
      throw EvalError.inData("IOEnv has no " + name + ": give it with --env " + name + "=VALUE");
    }
    return context.names().string(value);
  }

  public static Value readBinary(EvalContext context, String path, boolean isCompressed) {
    return data(context).read(path, new BinaryFormat(isCompressed));
  }

  public static boolean writeBinary(
      EvalContext context, Value value, String path, boolean isCompressed) {
    try {
      byte[] content = new BinaryFormat(isCompressed).encode(value);
      return Writing.write(context, path, content, Writing.REPLACE);
    } catch (IOException e) {
      throw Writing.failure(path, e);
    }
  }

  /** A file that is missing or cannot be decoded gives a result that says so, as in TLC. */
  public static Value deserialize(EvalContext context, String path, FunctionValue options) {
    String format = text(context, options, "format");
    if (!format.equals("TXT")) {
      throw EvalError.unsupported("Deserialize of the format " + format);
    }
    return data(context)
        .find(path, new WholeText(text(context, options, "charset")))
        .orElseGet(() -> result(context.names(), "", READ_FAILURE + new NoSuchFileException(path)));
  }

  public static Value serialize(
      EvalContext context, Value value, String path, FunctionValue options) {
    String format = text(context, options, "format");
    boolean isText = format.equals("TXT");
    if (!isText && !format.equals("NDJSON")) {
      throw EvalError.unsupported("Serialize to the format " + format);
    }
    String content = isText ? Values.asString(value) : JsonModule.lines(Values.asSequence(value));
    Value[] modes =
        Values.asSequence(Functions.apply(options, context.names().string("openOptions")));
    try {
      List<StandardOpenOption> open =
          Arrays.stream(modes).map(Values::asString).map(StandardOpenOption::valueOf).toList();
      Charset charset = Charset.forName(text(context, options, "charset"));
      Writing.attempt(context, path, content.getBytes(charset), open);
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
      if (!isText) {
        throw Writing.failure(path, e);
      }
      return result(context.names(), "", "Serialize error writing to the file: " + e);
    }
    return isText
        ? result(context.names(), "Finish writing to the file with success!", "")
        : BoolValue.TRUE;
  }

  /** A file as one string, in the result of {@code Deserialize}. */
  private record WholeText(String charset) implements DataStore.Format {
    @Override
    public Value parse(String path, byte[] content, Names names, @Nullable LogLines lines) {
      try {
        var text = Charset.forName(charset).newDecoder().decode(ByteBuffer.wrap(content));
        return result(names, text.toString(), "");
      } catch (CharacterCodingException | IllegalArgumentException e) {
        return result(names, "", READ_FAILURE + e);
      }
    }
  }

  private static Value result(Names names, String output, String error) {
    return names.record(
        Map.of(
            "exitValue", IntValue.of(error.isEmpty() ? 0 : 1),
            "stdout", names.string(output),
            "stderr", names.string(error)));
  }

  private static String text(EvalContext context, FunctionValue options, String field) {
    return Values.asString(Functions.apply(options, context.names().string(field)));
  }

  private static DataStore data(EvalContext context) {
    return context.environment().externals().data;
  }
}
