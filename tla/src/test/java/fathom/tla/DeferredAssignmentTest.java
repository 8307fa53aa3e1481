package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.tla.parse.Specs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which an assignment that is evaluated apart from its action could go wrong. */
class DeferredAssignmentTest {
  /** The action reads n only in its first assignment, which fails once n is 2. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "y' = y",
        "y' = y /\\ y > 5",
        "\\E k \\in {} : y' = k",
        "\\E k \\in s : y' = k",
        "y' \\in {}",
        "(y' = 1 /\\ y > 5) \\/ (y' = 2 /\\ y > 6)",
        "\\E k \\in 1..100 : y' = k /\\ k < y",
        "y' = y /\\ [k \\in {0, 1} |-> IF k = 0 THEN x' ELSE 0][1] = 1",
        "((y' = y /\\ UNCHANGED <<x, n, s>>) \\cdot (FALSE /\\ y' = y))"
      })
  void anErrorIsMetWhetherOrNotAStepFollows(String rest) {
    String body =
        """
        VARIABLES n, x, y, s
        Init == n = 0 /\\ x = 0 /\\ y = 0 /\\ s = {}
        Next == \\/ n < 2 /\\ n' = n + 1 /\\ UNCHANGED <<x, y, s>>
                \\/ x' = 0 \\div (2 - n) /\\ UNCHANGED <<n, s>> /\\ (%s)
        """;
    assertOutcome(body.formatted(rest), Outcome.SPEC_ERROR);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x' = y' + x /\\ y' = 0",
        "x' = y' + x /\\ y' = 0 /\\ x' = 0",
        "LET t == y' IN x' = (IF x = 0 THEN t ELSE 0) /\\ y' = 0 /\\ (x = 1 \\/ t = 0) /\\ x' = 0"
      })
  void anAssignmentDoesNotSeeALaterOne(String next) {
    assertOutcome("VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == " + next, Outcome.SPEC_ERROR);
  }

  @Test
  void anAssignmentSeesTheEarlierOnes() {
    FastPathTest.assertStates(
        """
        VARIABLES x, f, s, z
        Init == x = 0 /\\ f = <<0, 0>> /\\ s = {0} /\\ z = 1
        Next == \\E i \\in 1..2 : /\\ x' = (x + 1) % 3
                                /\\ f' = [f EXCEPT ![i] = x']
                                /\\ s' = {f'[1], f'[2]}
                                /\\ z' = Cardinality(s') + x'
        Sums == z = Cardinality({f[1], f[2]}) + x
        """,
        "INVARIANT Sums", 15);
  }

  @Test
  void aSecondAssignmentIsATest() {
    FastPathTest.assertStates(
        """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == \\/ x' = (x + y) % 4 /\\ UNCHANGED x /\\ y' = y + 1
                \\/ x' = (x + y) % 4 /\\ x' = 1 /\\ y' = y
        """,
        "", 3);
  }

  @Test
  void whatAnArgumentPrintsIsPrintedInEachState() {
    String body =
        """
        EXTENDS Integers, TLC
        VARIABLES x, y
        Set(v) == y' = IF y >= 0 THEN v ELSE 0
        Init == x = 0 /\\ y = 0
        Next == x < 3 /\\ x' = x + 1 /\\ Set(Print("step", y))
        """;
    List<String> printed = new ArrayList<>();
    TlaModel model =
        TlaModels.compile(
            Specs.parse(body, "INIT Init NEXT Next CHECK_DEADLOCK FALSE"),
            new TlaModels.Settings(0, true, printed::add));
    assertThat(PlainSearch.check(model, SearchSetup.DEFERRED, 10).distinct()).isEqualTo(4);
    assertThat(printed).hasSize(3);
  }

  @Test
  void overwritingAKeyStillAsksWhetherItIsInTheDomain() {
    FastPathTest.assertStates(
        """
        VARIABLE f
        Init == f = [a |-> 0, b |-> 0]
        Next == f' = [f EXCEPT !.b = 1] \\/ f' = [a |-> f.a]
        """,
        "",
        3);
  }

  private static void assertOutcome(String body, Outcome expected) {
    assertThat(FastPathTest.check(body, ""))
        .hasSize(SearchSetup.values().length)
        .allSatisfy(
            (setup, result) -> assertThat(result.outcome()).as("%s", setup).isEqualTo(expected));
  }
}
