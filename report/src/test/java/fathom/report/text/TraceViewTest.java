package fathom.report.text;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class TraceViewTest {
  private static final Place PLACE = new Place("M.tla", 1, 1, 1, 2);

  @Property(tries = 300, seed = "1")
  void aLineFitsAndLosesNothingButSpaces(
      @ForAll
          @StringLength(max = 600)
          @Chars({'a', 'b', ' ', ',', '[', ']', '<', '>', '"', '\\', '@'})
          String text,
      @ForAll @IntRange(min = 27, max = 120) int columns,
      @ForAll @IntRange(max = 90) int indent) {
    List<String> rows = new ArrayList<>();
    LineWrapper.wrap(text, indent, indent + 4, columns, rows::add);
    assertThat(rows).allMatch(row -> row.length() <= columns);
    assertThat(String.join("", rows).replace(" ", "")).isEqualTo(text.replace(" ", ""));
  }

  @Test
  void aValueBreaksBetweenItsItemsAndGoesOnUnderItsBracket() {
    assertThat(
            TextFormat.fit(
                "  m = [type |-> \"a, b\", term |-> 1, log |-> <<1, 2, 3>>, ok |-> TRUE]", 4, 50))
        .isEqualTo(
            "  m = [type |-> \"a, b\", term |-> 1,\n       log |-> <<1, 2, 3>>, ok |-> TRUE]");
  }

  @Test
  void aCommentAndASharedStartAreShownOnce() {
    String text =
        render(
            violation(Outcome.INVARIANT, null, "Init", "A", "A", "B"),
            violation(Outcome.INVARIANT, null, "Init", "C"),
            violation(Outcome.INVARIANT, null, "Init", "A", "A", "D"));
    assertThat(text)
        .containsOnlyOnce("About A.")
        .containsOnlyOnce("3. A ")
        .contains("  1. The same as in the trace above.\n  2. C")
        .contains("  1-3. The same as under \"Invariant Rule is violated by B.\"\n  4. D");
  }

  @Test
  void oneCauseIsShownOnce() {
    var other = new Place("M.tla", 7, 1, 7, 2);
    String text =
        render(
            violation(Outcome.UNSUPPORTED, new Problem("no way", PLACE, List.of()), "Init", "A"),
            violation(Outcome.UNSUPPORTED, new Problem("no way, 2", PLACE, List.of()), "Init", "B"),
            violation(Outcome.UNSUPPORTED, new Problem("no way", other, List.of()), "Init", "C"),
            violation(Outcome.SPEC_ERROR, new Problem("another", other, List.of()), "Init", "D"));
    assertThat(text)
        .containsOnlyOnce("no way")
        .contains("The same cause ends 2 more traces: after B, after C at M.tla:7:1.", "another");
  }

  private static String render(Violation... traces) {
    var text = new StringBuilder();
    var view = new TraceView(false, 0, text::append);
    SameCause.group(List.of(traces)).forEach(cause -> view.write(cause, true));
    return text.toString();
  }

  private static Violation violation(Outcome outcome, Problem problem, String... actions) {
    List<Trace.Step> steps = Stream.of(actions).map(TraceViewTest::step).toList();
    return new Violation(new Finding(outcome, "Rule", "Next", true), new Trace(steps, problem));
  }

  private static Trace.Step step(String action) {
    var move = new Trace.Move(action, List.of(), PLACE, "About " + action + ".", PLACE, List.of());
    return new Trace.Step(action, List.of(), List.of(), move, List.of());
  }
}
