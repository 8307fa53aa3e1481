package fathom.transport.pekko;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Place;
import fathom.model.Trace;
import fathom.model.encoding.PackedSteps;
import fathom.protocol.api.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TraceModuleTest {
  private final Random random = new Random(1);

  @Test
  void aLongTraceIsStoredPackedAndKeepsEveryStep() throws IOException {
    List<Trace.Step> steps = steps(5000);
    String json = Json.write(pack(steps));
    assertThat(json.length()).isLessThan(Json.write(new Trace(steps, null)).length() / 5);
    List<Trace.Step> read = Json.read(json, Trace.class).steps();
    assertThat(read).isInstanceOf(PackedSteps.class).isEqualTo(steps);
    random.ints(20, 0, steps.size()).forEach(i -> assertThat(read.get(i)).isEqualTo(steps.get(i)));
  }

  @Test
  void aShortTraceIsStoredAsAnArray() throws IOException {
    Trace trace = pack(steps(3));
    assertThat(Json.write(trace)).contains("\"steps\":[{");
    assertThat(Json.read(Json.write(trace), Trace.class)).isEqualTo(trace);
  }

  @Test
  void anUnknownFormatIsRefused() throws IOException {
    String json = Json.write(pack(steps(5000))).replace("\"format\":2", "\"format\":3");
    assertThatThrownBy(() -> Json.read(json, Trace.class)).hasMessageContaining("format 3");
  }

  /** Neither the first release nor the first packed format stored what a step chose. */
  @Test
  void stepsWithoutChoicesStillOpen() throws IOException {
    String packed = "{\"steps\":{\"format\":1,\"chunks\":[{\"steps\":2,\"bytes\":\"%s\"}]}}";
    List<Trace.Step> steps =
        Json.read(
                packed.formatted("eJxjYGBg8UutKGGAAkYgZnLPh7IYDYEEq69eSU4iTAQJMxCSpJHJALuuDDM="),
                Trace.class)
            .steps();
    assertThat(steps).map(it -> it.call() + it.choices()).containsExactly("Go(1)[]", "Go(1)[]");
    String plain = Json.write(new Trace(List.copyOf(steps), null));
    assertThat(Json.read(plain.replace(",\"choices\":[]", ""), Trace.class).steps())
        .isEqualTo(steps);
  }

  private static Trace pack(List<Trace.Step> steps) {
    var builder = new PackedSteps.Builder();
    steps.forEach(builder::add);
    return new Trace(builder.build(), null);
  }

  private List<Trace.Step> steps(int count) {
    List<Trace.Step> steps = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      var place = new Place("M.tla", random.nextInt(9), 2, 30, 4);
      var move =
          new Trace.Move(
              "Step",
              List.of("é" + i),
              place,
              "why",
              new Place("N", 5, 6, 7, 8),
              List.of(new Trace.Term("m", "é" + i)));
      var state = List.of(new Trace.Variable("x", "<<" + i + ">>", "[" + i + "]"));
      var kind = Trace.Change.Kind.values()[random.nextInt(3)];
      steps.add(
          new Trace.Step(
              "Next",
              state,
              random.nextBoolean() ? List.of(new Trace.Variable("y", "a", "b")) : List.of(),
              random.nextBoolean() ? move : null,
              List.of(new Trace.Change("x[1]", kind, "" + (i - 1), "" + i))));
    }
    return steps;
  }
}
