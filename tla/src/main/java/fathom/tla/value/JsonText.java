package fathom.tla.value;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes values as JSON. */
public final class JsonText {
  private JsonText() {}

  /** Writes the Informal Trace Format. Integers have 32 bits, so they are plain numbers. */
  public static String itf(Value value) {
    Value explicit = value.explicit();
    if (explicit instanceof FiniteSet set) {
      return "{\"#set\":" + array(set.elements, JsonText::itf) + "}";
    }
    if (!(explicit instanceof FunctionValue function)) {
      return scalar(explicit);
    }
    if (function.isSequence()) {
      return array(function.values, JsonText::itf);
    }
    if (function.isRecord()
        && Arrays.stream(function.domain().explicit().elements)
            .noneMatch(key -> key(key).startsWith("#"))) {
      return object(function, JsonText::itf);
    }
    Value[] pairs = new Value[function.values.length];
    Arrays.setAll(pairs, i -> FunctionValue.tuple(function.key(i), function.values[i]));
    return "{\"#map\":" + array(pairs, JsonText::itf) + "}";
  }

  /** Writes what the Json module's {@code ToJson} gives. */
  public static String plain(Value value) {
    Value explicit = value.explicit();
    if (explicit instanceof FiniteSet set) {
      return array(set.elements, JsonText::plain);
    }
    if (explicit instanceof FunctionValue function) {
      return function.isSequence()
          ? array(function.values, JsonText::plain)
          : object(function, JsonText::plain);
    }
    return scalar(explicit);
  }

  private static String scalar(Value value) {
    return value instanceof Atom atom
        ? quote(atom.text)
        : value.toString().toLowerCase(Locale.ROOT);
  }

  private static String array(Value[] values, Function<Value, String> writer) {
    return Arrays.stream(values).map(writer).collect(Collectors.joining(",", "[", "]"));
  }

  private static String object(FunctionValue function, Function<Value, String> writer) {
    return IntStream.range(0, function.values.length)
        .mapToObj(i -> quote(key(function.key(i))) + ":" + writer.apply(function.values[i]))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String key(Value key) {
    return key instanceof Atom atom ? atom.text : key.toString();
  }

  private static String quote(String text) {
    return "\"" + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + "\"";
  }
}
