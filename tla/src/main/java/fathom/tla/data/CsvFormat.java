package fathom.tla.data;

import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A record of strings on each line. As in TLC, the delimiter is a regular expression, quotes mean
 * nothing, and fields after the last column are dropped.
 */
public record CsvFormat(List<String> columns, String delimiter) implements DataStore.Format {

  @Override
  public Value parse(String path, byte[] content, Names names, @Nullable LogLines lines) {
    Pattern separator = separator();
    List<? extends Value> fields = columns.stream().map(names::string).toList();
    FiniteSet domain = FiniteSet.of(fields.toArray(Value[]::new));
    if (domain.size() < fields.size()) {
      throw new EvalError("two columns have the same name");
    }
    List<Value> records = new ArrayList<>();
    TextLines.forEach(
        content,
        (line, number) -> {
          String[] cells = separator.split(line, -1);
          if (cells.length < fields.size()) {
            throw EvalError.inData(
                "%s:%d: line %d is malformed: it has %d of %d columns"
                    .formatted(path, number, number, cells.length, fields.size()));
          }
          Value[] values = new Value[fields.size()];
          for (int i = 0; i < values.length; i++) {
            values[domain.indexOf(fields.get(i))] = names.string(cells[i]);
          }
          records.addAll(LogLines.add(lines, FunctionValue.of(domain, values), path, number));
        });
    return FunctionValue.tuple(records.toArray(Value[]::new));
  }

  private Pattern separator() {
    try {
      return Pattern.compile(delimiter);
    } catch (PatternSyntaxException e) {
      throw new EvalError(
          "the delimiter " + delimiter + " is not a regular expression: " + e.getDescription());
    }
  }
}
