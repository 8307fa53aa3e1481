package fathom.tla.stdlib.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.tla.data.CsvFormat;
import fathom.tla.data.DataStore;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.Arrays;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.stream.IntStream;

/** {@code CSV}. As in TLC, a file that does not exist has no lines. */
public final class CsvModule {
  private CsvModule() {}

  public static Value read(EvalContext context, Value[] columns, String delimiter, String path) {
    var format = new CsvFormat(Arrays.stream(columns).map(Values::asString).toList(), delimiter);
    DataStore data = context.environment().externals().data;
    return data.find(path, format).orElse(FunctionValue.EMPTY);
  }

  public static int records(EvalContext context, String path) {
    return Values.asSequence(read(context, new Value[0], "\n", path)).length;
  }

  public static boolean write(EvalContext context, String template, Value[] values, String path) {
    try {
      return append(context, path, template.formatted(texts(values).toArray()));
    } catch (IllegalFormatException e) {
      throw new EvalError("the template " + template + " does not fit: " + e.getMessage());
    }
  }

  public static boolean writeRecord(
      EvalContext context, FunctionValue record, String delimiter, boolean hasHeader, String path) {
    List<String> fields =
        IntStream.range(0, record.values.length)
            .mapToObj(i -> Values.asString(record.key(i)))
            .toList();
    String header = hasHeader ? String.join(delimiter, fields) + "\n" : "";
    return append(context, path, header + String.join(delimiter, texts(record.values)));
  }

  private static List<String> texts(Value[] values) {
    return Arrays.stream(values).map(Value::toString).toList();
  }

  private static boolean append(EvalContext context, String path, String line) {
    return Writing.write(context, path, (line + "\n").getBytes(UTF_8), Writing.APPEND);
  }
}
