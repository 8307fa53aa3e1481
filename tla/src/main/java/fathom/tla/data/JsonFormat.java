package fathom.tla.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON, with TLC's values: an object is a record, an array is a sequence, and a number is cut to a
 * 32-bit integer. Comments, single quotes and bare field names are allowed, as they are there.
 */
public enum JsonFormat implements DataStore.Format {
  /** One value. */
  DOCUMENT,
  /** A value on each line. */
  LINES;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(DataSource.MAX_BYTES).build())
          .build();

  @Override
  public Value parse(String path, byte[] content, Names names, @Nullable LogLines lines) {
    Entries entries = (entry, line) -> LogLines.add(lines, entry, path, line);
    return this == LINES
        ? parseLines(path, content, new Converter(names, (entry, line) -> List.of(entry)), entries)
        : parseDocument(path, content, new Converter(names, entries));
  }

  /** Takes an entry of a log, and gives what stands for it. */
  private interface Entries {
    List<Value> add(Value entry, int line);
  }

  private static Value parseLines(
      String path, byte[] content, Converter converter, Entries entries) {
    List<Value> values = new ArrayList<>();
    TextLines.forEach(
        content,
        (line, number) -> {
          try (JsonParser json = FACTORY.createParser(line.trim())) {
            values.addAll(entries.add(converter.whole(json), number));
          } catch (IOException e) {
            throw malformed(path, number, e);
          }
        });
    return FunctionValue.tuple(values.toArray(Value[]::new));
  }

  private static Value parseDocument(String path, byte[] content, Converter converter) {
    int line = 1;
    try (JsonParser json = FACTORY.createParser(TextLines.open(content))) {
      try {
        return converter.whole(json);
      } finally {
        line = json.currentLocation().getLineNr();
      }
    } catch (IOException e) {
      throw malformed(path, line, e);
    }
  }

  private static EvalError malformed(String path, int line, IOException cause) {
    String reason =
        cause instanceof JsonProcessingException json
            ? json.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ start).*", "")
            : cause.getMessage();
    return EvalError.inData("%s:%d: line %d is malformed: %s".formatted(path, line, line, reason));
  }

  /** Turns tokens into values. Records with the same fields share one domain. */
  private static final class Converter {
    private static final int MAX_SHAPES = 1 << 12;

    private final Names names;

    /** Takes the items of a document's outermost arrays. */
    private final Entries entries;

    private final Map<List<Value>, FunctionValue> shapes = new HashMap<>();
    private int openArrays;

    Converter(Names names, Entries entries) {
      this.names = names;
      this.entries = entries;
    }

    Value whole(JsonParser json) throws IOException {
      if (json.nextToken() == null) {
        throw new JsonParseException(json, "there is no value");
      }
      Value value = value(json);
      if (json.nextToken() != null) {
        throw new JsonParseException(json, "there is more after the value");
      }
      return value;
    }

    private Value value(JsonParser json) throws IOException {
      return switch (json.currentToken()) {
        case START_OBJECT -> record(json);
        case START_ARRAY -> sequence(json);
        case VALUE_STRING -> names.string(json.getText());
        case VALUE_TRUE -> BoolValue.TRUE;
        case VALUE_FALSE -> BoolValue.FALSE;
        case VALUE_NUMBER_INT -> IntValue.of(json.getNumberValue().intValue());
        case VALUE_NUMBER_FLOAT -> IntValue.of(truncated(json.getDecimalValue()));
        default -> throw new JsonParseException(json, "null has no value in TLA+");
      };
    }

    /** A huge exponent leaves none of the low 32 bits, and would take long to apply. */
    private static int truncated(BigDecimal number) {
      boolean isZero = number.scale() <= -Integer.SIZE || number.scale() >= number.precision();
      return isZero ? 0 : number.intValue();
    }

    private Value sequence(JsonParser json) throws IOException {
      List<Value> items = new ArrayList<>();
      boolean isOutermost = openArrays++ == 0;
      while (json.nextToken() != JsonToken.END_ARRAY) {
        int line = isOutermost ? json.currentTokenLocation().getLineNr() : 0;
        Value item = value(json);
        items.addAll(isOutermost ? entries.add(item, line) : List.of(item));
      }
      openArrays--;
      return items.isEmpty()
          ? FunctionValue.EMPTY
          : FunctionValue.tuple(items.toArray(Value[]::new));
    }

    private Value record(JsonParser json) throws IOException {
      List<Value> fields = new ArrayList<>();
      List<Value> values = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_OBJECT) {
        fields.add(names.string(json.currentName()));
        json.nextToken();
        values.add(value(json));
      }
      if (fields.isEmpty()) {
        return FunctionValue.EMPTY;
      } else if (shapes.size() > MAX_SHAPES) {
        shapes.clear();
      }
      FunctionValue shape = shapes.computeIfAbsent(fields, Converter::shape);
      Value[] sorted = new Value[shape.values.length];
      // Of two fields with one name, the later counts.
      for (int i = 0; i < fields.size(); i++) {
        sorted[shape.indexOf(fields.get(i))] = values.get(i);
      }
      return shape.withValues(sorted);
    }

    private static FunctionValue shape(List<Value> fields) {
      FiniteSet domain = FiniteSet.of(fields.toArray(Value[]::new));
      return FunctionValue.of(domain, domain.elements);
    }
  }
}
