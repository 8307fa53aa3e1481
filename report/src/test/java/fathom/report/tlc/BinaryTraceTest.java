package fathom.report.tlc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tlc2.value.ValueInputStream;
import tlc2.value.impl.ModelValue;
import util.UniqueString;

/** Reads the format back with the classes of the TLC that comes with the parser. */
class BinaryTraceTest {
  private static final List<String> MODEL_VALUES = List.of("b", "a");

  @Test
  void tlcReadsEveryKindOfValue(@TempDir Path dir) throws IOException {
    String value =
        "<<TRUE, -3, 1..9, {}, <<>>, \"a\", \"\\\"}\\n\", [f |-> {a}], (b :> 1 @@ a :> 2)>>";
    Path file =
        Files.write(dir.resolve("trace.tlc"), BinaryTrace.encode(traceOf(value), MODEL_VALUES));

    MODEL_VALUES.forEach(ModelValue::make);
    ModelValue.setValues();
    Map<String, UniqueString> strings = new HashMap<>();
    for (String text :
        List.of("counterexample", "vars", "action", "state", "x", "a", "\"}\n", "f")) {
      strings.put(text, UniqueString.uniqueStringOf(text));
    }
    var in = new ValueInputStream(file.toFile(), true);
    String read = in.read(strings).toString();
    in.close();

    String expected =
        "[counterexample |-> [action |-> {}, state |-> {<<1, [x |-> %s]>>}], vars |-> {\"x\"}]";
    assertThat(read).isEqualToIgnoringWhitespace(expected.formatted(value));
  }

  @Test
  void refusesASetThatCannotBeListed() {
    assertThatThrownBy(() -> BinaryTrace.encode(traceOf("{Nat}"), MODEL_VALUES))
        .hasMessageContaining("the trace has Nat");
  }

  private static Trace traceOf(String value) {
    return new Trace(
        List.of(new Trace.Step("Init", List.of(new Trace.Variable("x", value, "")))), null);
  }
}
