package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.model.input.CheckRequests;
import fathom.tla.compile.Checks;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.Hashes;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code RandomElement} and {@code Randomization} in steps, rules and fairness. */
class RandomDrawsTest {
  private static final String CONFIG = "INIT Init NEXT Next CHECK_DEADLOCK FALSE ";
  private static final String ONE_STEP =
      """
      EXTENDS Integers, TLC, Randomization
      VARIABLE x
      Big == 1..1000000000
      Pick(c) == x = 0 /\\ x' = RandomElement(Big)
      Init == x = 0
      Next == %s
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\E c \\in 1..4 : Pick(c)",
        "\\E c \\in x..3 : Pick(c)",
        "\\E c, d \\in 1..2 : LET r == RandomElement(Big) IN x = 0 /\\ x' = r",
        "Pick(1) \\/ Pick(1) \\/ Pick(1) \\/ Pick(1)",
        "x = 0 /\\ (Pick(1) \\/ Pick(2) \\/ Pick(3) \\/ Pick(4))",
        "x = 0 /\\ x' \\in {RandomElement(Big) : c \\in 1..4}",
        "\\E c \\in 1..2 : x = 0 /\\ x' \\in RandomSubset(2, Big)",
        "\\E c \\in 1..2 : x = 0 /\\ \\E s \\in RandomSetOfSubsets(2, 20, 1..40) : x' = 1 + RandomElement(Big)"
      })
  void fourDrawsGiveFourValues(String next) {
    assertThat(summary(ONE_STEP.formatted(next), CONFIG)).startsWith("5 distinct");
  }

  @Test
  void aNameForADrawHasOneValueInAllDisjuncts() {
    String spec =
        """
        EXTENDS Integers, TLC
        VARIABLE x
        Either(r) == (r = 0 /\\ x' = (x + 1) %% 50) \\/ (r = 1 /\\ x' = (x + 1) %% 50)
        Init == x = 0
        Next == %s
        """;
    for (String next :
        List.of("Either(RandomElement(0..1))", "LET r == RandomElement(0..1) IN Either(r)")) {
      assertThat(summary(spec.formatted(next), "INIT Init NEXT Next"))
          .isEqualTo("50 distinct, 51 generated");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\E c \\in 1..200 : Connect(c)",
        "x < 9 /\\ (Idle \\/ Idle \\/ Idle \\/ Idle \\/ \\E c \\in 1..200 : Connect(c))",
        "(x = 0 /\\ (Idle \\/ Idle \\/ Idle \\/ Idle)) \\/ \\E c \\in 1..200 : Connect(c)"
      })
  void aViolationBehindOneOfManyDrawsIsFoundAndExplained(String next) {
    String spec =
        """
        EXTENDS Integers, TLC
        VARIABLE x
        Connect(c) == x = 0 /\\ x' = RandomElement(1..6)
        Idle == x' = x
        Init == x = 0
        Next == %s
        Inv == x # 6
        """;
    PlainSearch.Result result =
        new Checks(folder).check(spec.formatted(next), CONFIG + "INVARIANT Inv");
    assertThat(result.outcome()).isEqualTo(Outcome.INVARIANT);
    List<Trace.Step> steps = result.trace();
    assertThat(steps).hasSize(2);
    assertThat(steps.get(1).call()).matches("Connect\\(\\d+\\)");
  }

  @Test
  void theMemoChangesNoDraw() {
    String spec =
        """
        EXTENDS Integers, TLC
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == \\E c \\in 0..3 : \\/ y = c /\\ x' = RandomElement(1..500) /\\ y' = y
                                \\/ x % 4 = c /\\ y' = RandomElement(0..9) /\\ x' = x
        """;
    String memoized = summary(spec, CONFIG);
    PlainSearch.Result plain =
        PlainSearch.check(
            folder.resolve("M.tla"),
            folder.resolve("M.cfg"),
            List.of(),
            new TlaModels.Settings(1, false, line -> {}),
            1 << 16);
    assertThat(plain.distinct()).isGreaterThan(100);
    assertThat(memoized)
        .isEqualTo(plain.distinct() + " distinct, " + plain.generated() + " generated");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          WF_vars(Back(1)) /\\ WF_vars(Wake)      ; <>(pc = "done")              ; pass
          WF_vars(Wake)                           ; <>(pc = "done")              ; LIVENESS
          WF_vars(Next)                           ; <>(pc = "done")              ; pass
          WF_vars(Next)                           ; <>(pc = "never")             ; LIVENESS
          WF_vars(Next) /\\ SF_vars(Back(2))      ; <>[](pc = "done")            ; LIVENESS
          WF_vars(Next) /\\ SF_pc(pc' = "wait" /\\ Back(2)) ; <>[](pc = "done")  ; LIVENESS
          WF_vars(Next)                           ; []<><<Back(1)>>_vars         ; pass
          WF_vars(Next)                           ; WF_vars(Back(1))             ; pass
          TRUE                                    ; [][Next]_vars                ; pass
          TRUE                                    ; [][Wake \\/ Again]_vars      ; PROPERTY
          """)
  void aStepThatDrewIsAStepOfItsAction(String fairness, String property, String expected) {
    String spec =
        """
        EXTENDS Integers, TLC
        VARIABLES pc, delay
        vars == <<pc, delay>>
        Back(c) == pc = "try" /\\ delay' = RandomElement(1..1000000000) /\\ pc' = "wait"
        Wake == pc = "wait" /\\ pc' = "done" /\\ delay' = 0
        Again == pc = "done" /\\ pc' = "try" /\\ UNCHANGED delay
        Next == Wake \\/ Again \\/ (RandomElement(1..9) > 0 /\\ \\E c \\in 1..2 : Back(c))
        Spec == pc = "try" /\\ delay = 0 /\\ [][Next]_vars /\\ (%s)
        Live == %s
        """;
    assertThat(summary(spec.formatted(fairness, property), "SPECIFICATION Spec PROPERTY Live"))
        .isEqualTo(expected.equals("pass") ? "4 distinct, 6 generated" : expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Next", "Try"})
  void anUnluckyDrawDoesNotDisableAFairAction(String action) {
    String spec =
        """
        EXTENDS Integers, TLC
        VARIABLE x
        Try == x < 99 /\\ x' = x + RandomElement(0..1)
        Next == Try \\/ FALSE
        Spec == x = 0 /\\ [][Next]_x /\\ WF_x(%s)
        Live == <>(x = 99)
        """;
    assertThat(summary(spec.formatted(action), "SPECIFICATION Spec PROPERTY Live"))
        .contains("distinct");
  }

  @Test
  void aPathFromACheckpointOfTheFirstReleaseStillReplays() {
    summary(ONE_STEP.formatted("Pick(1) \\/ Pick(2)"), "INIT Init NEXT Next");
    var settings = new TlaModels.Settings(1, true, line -> {});
    Spec parsed =
        FrontEnd.read(
                folder.resolve("M.tla"),
                null,
                List.of(),
                List.of(),
                List.of(),
                CheckRequests.NONE,
                JavaPolicy.REFUSE)
            .spec();
    var model = (TlaModel) TlaModels.compile(parsed, settings);
    var cursor = new StateCursor(model.plan(), 0);
    cursor.load(new Value[] {IntValue.of(0)}, 1);
    long initial = cursor.high;
    // That release gave every action of a state this one generator.
    int drawn = 1 + new SplittableRandom(Hashes.highTerm(1, initial)).nextInt(1_000_000_000);
    cursor.load(new Value[] {IntValue.of(drawn)}, 2);
    Trace trace =
        model.replay(
            new long[] {initial, cursor.high},
            new Finding(Outcome.DEADLOCK, "Deadlock", "", false));
    assertThat(trace.steps().get(1).variables().get(0).text()).isEqualTo("" + drawn);
  }

  private String summary(String spec, String config) {
    return new Checks(folder).summary(spec, config);
  }
}
