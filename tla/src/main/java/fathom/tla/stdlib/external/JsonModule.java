package fathom.tla.stdlib.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.tla.data.JsonFormat;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.JsonText;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code Json}. */
public final class JsonModule {
  private JsonModule() {}

  public static Value toJson(EvalContext context, Value value) {
    return context.names().string(JsonText.plain(value));
  }

  public static Value toJsonArray(EvalContext context, Value value) {
    return toJson(context, value instanceof SetValue ? value : Values.asFunction(value));
  }

  public static Value toJsonObject(EvalContext context, FunctionValue function) {
    if (function.isSequence()) {
      // TLC gives an array or an object, by how the sequence happens to have been built.
      throw EvalError.unsupported("Json!ToJsonObject of a computed sequence");
    }
    return context.names().string(JsonText.plain(function));
  }

  /** As in TLC, the keys count from 0. */
  public static Value tupleToJsonObject(EvalContext context, Value[] items) {
    String text =
        IntStream.range(0, items.length)
            .mapToObj(i -> "\"" + i + "\":" + JsonText.plain(items[i]))
            .collect(Collectors.joining(",", "{", "}"));
    return context.names().string(text);
  }

  public static Value read(EvalContext context, String path) {
    return context.environment().externals().data.read(path, JsonFormat.DOCUMENT);
  }

  public static Value readLines(EvalContext context, String path) {
    return context.environment().externals().data.read(path, JsonFormat.LINES);
  }

  public static boolean write(EvalContext context, String path, Value value) {
    if (!(value.explicit() instanceof FunctionValue it && (it.isSequence() || it.isRecord()))) {
      throw wrongArgument("JsonSerialize", "sequence or record", value);
    }
    return Writing.write(context, path, JsonText.plain(value).getBytes(UTF_8), Writing.REPLACE);
  }

  public static boolean writeLines(EvalContext context, String path, Value value) {
    if (!(value.explicit() instanceof FunctionValue items && items.isSequence())) {
      throw wrongArgument("ndJsonSerialize", "sequence", value);
    }
    return Writing.write(context, path, lines(items.values).getBytes(UTF_8), Writing.REPLACE);
  }

  /** It has TLC's words, which a spec may test for with {@code AssertError}. */
  private static EvalError wrongArgument(String operator, String kind, Value found) {
    return new EvalError(
        "The second argument of %s should be a %s, but instead it is:\n%s"
            .formatted(operator, kind, ValuePrinter.brief(found)));
  }

  static String lines(Value[] values) {
    return Arrays.stream(values)
        .map(value -> JsonText.plain(value) + "\n")
        .collect(Collectors.joining());
  }
}
