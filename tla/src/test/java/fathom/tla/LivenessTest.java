package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.model.input.CheckRequests;
import fathom.tla.compile.Checks;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Temporal formulas, where TLC is no oracle or a verdict does not say enough. */
class LivenessTest {
  private static final String CONFIG = "SPECIFICATION Spec PROPERTY Live CHECK_DEADLOCK FALSE";

  /** x runs 0, 1, 2, 1, 2 ..., and y can be set only while x is 2. */
  private static final String RING =
      """
      EXTENDS Integers, TLC
      VARIABLES x, y
      vars == <<x, y>>
      Tick == x' = (IF x = 2 THEN 1 ELSE x + 1) /\\ y' = y
      Set == x = 2 /\\ y' = 1 /\\ x' = x
      Fair(A) == SF_vars(A)
      Both(F, G) == F /\\ G
      RECURSIVE Deep(_)
      Deep(n) == IF n = 0 THEN <>(x = 1) ELSE []Deep(n - 1)
      Spec == x = 0 /\\ y = 0 /\\ [][Tick \\/ Set]_vars /\\ (%s)
      Live == %s
      """;

  @TempDir Path folder;
  private Checks checks;

  @BeforeEach
  void makeChecks() {
    checks = new Checks(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          WF_vars(Tick) /\\ WF_vars(Set)     ; <>(y = 1)                          ; LIVENESS
          Both(Fair(Tick), Fair(Set))        ; Both(<>(y = 1), []<>(x = 1))       ; 5 distinct
          WF_x(x' = x + 1) /\\ WF_x(Tick)    ; <>(x = 2)                          ; 5 distinct
          WF_y(Tick)                         ; <>(x = 1)                          ; LIVENESS
          WF_x(x' \\in 0..99999 /\\ y' = y)  ; []<>(x = 2)                        ; 5 distinct
          WF_vars(Tick) /\\ (x = 2 ~> y = 1) ; <>[](y = 1)                        ; 5 distinct
          WF_vars(Tick)                      ; x = 2 ~> <><<Tick>>_x              ; 5 distinct
          WF_vars(Tick)                      ; <><<Set>>_y                        ; LIVENESS
          WF_vars(Tick)                      ; [][y' = y]_y \\/ <>[](y = 1)       ; 5 distinct
          WF_vars(Tick)                      ; <>(y = 1) <=> <>[](y = 1)          ; 5 distinct
          WF_vars(Tick)                      ; \\E n \\in 0..1 : <>[](y = n)      ; 5 distinct
          WF_vars(Tick)                      ; \\A n \\in 0..2 : n > 0 => <>(x = 2 \\div n) ; 5 distinct
          \\A n \\in 1..40 : Fair(Tick /\\ n > 0) ; <>(y = 1)                     ; LIVENESS
          \\A n \\in 1..40 : Fair(IF n < 40 THEN Tick ELSE Set) ; <>(y = 1)       ; 5 distinct
          WF_vars(Tick) ; []<>(x = 1) => \\A i, j \\in 1..9 : x = i ~> x + j > 2  ; 5 distinct
          WF_vars(Tick) ; []<>(x = 1) => \\A i, j \\in 1..9 : x = i ~> x + j < 10 ; LIVENESS
          WF_vars(x' = RandomElement({1, 2}) /\\ y' = y) ; <>(x = 1) ; 5 distinct
          TRUE ; <>(1 \\div (2 - x) = 7)           ; PROPERTY_ERROR
          TRUE ; []<><<1 \\div (2 - x') = 7>>_x    ; PROPERTY_ERROR
          TRUE ; <>x                               ; PROPERTY_ERROR
          WF_vars(x \\div y = 1 /\\ Tick) ; <>(x = 1) ; PROPERTY_ERROR
          TRUE ; \\E n \\in Nat : <>(x = n)        ; PROPERTY_ERROR
          TRUE ; \\A n \\in {x} : <>(x = n)        ; UNSUPPORTED: a temporal formula under a quantifier
          TRUE ; \\EE z : <>(x = z)                ; UNSUPPORTED: a temporal quantifier
          TRUE ; (x = 0) -+-> (y = 0)              ; UNSUPPORTED: the operator -+->
          TRUE ; Deep(2)                           ; LIVENESS
          TRUE ; \\E n \\in 1..99999 : <>(x = n)   ; UNSUPPORTED: the temporal formulas are too large
          """)
  void givesTheMeaningOfTla(String fairness, String property, String expected) {
    assertThat(checks.summary(RING.formatted(fairness, property), CONFIG)).startsWith(expected);
  }

  @Test
  void anErrorInAnAtomHasAShortestTrace() {
    assertThat(checks.check(RING.formatted("TRUE", "<>(1 \\div (2 - x) = 7)"), CONFIG).trace())
        .hasSize(3);
  }

  @Test
  void aLassoHasItsCycleAndItsReasons() {
    Trace lasso = lasso(RING.formatted("WF_vars(Tick)", "x = 1 ~> y = 1"), CONFIG);
    assertThat(lasso.steps()).extracting(Trace.Step::name).endsWith("Tick", "Tick").hasSize(3);
    assertThat(lasso.loop()).isEqualTo(1);
    assertThat(lasso.closing().state()).isEqualTo(lasso.steps().get(1).state());
    assertThat(lasso.reasons())
        .extracting(reason -> reason.formula() + ": " + reason.truth())
        .containsExactly(
            "x = 1 ~> y = 1: false", "in state 2, x = 1: true", "from state 2 on, y = 1: false");
  }

  @Test
  void withoutFairnessALassoStuttersAsSoonAsItCan() {
    Trace lasso = lasso(RING.formatted("TRUE", "x = 1 ~> y = 1"), CONFIG);
    assertThat(lasso.steps()).hasSize(2);
    assertThat(lasso.stutters()).isTrue();
  }

  @Test
  void aPathThatHoldsNoViolationIsNeverShown() {
    checks.check(RING.formatted("WF_vars(Tick)", "<>(y = 1)"), CONFIG);
    assertThatThrownBy(() -> model().replayLasso(new long[] {1, 2}, 0, 0))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void fairnessWithoutALivenessPropertyIsNotCompiled() {
    String spec = RING.formatted("\\A n \\in {x} : WF_vars(Tick)", "[](x < 3)");
    assertThat(checks.summary(spec, CONFIG)).startsWith("5 distinct");
    assertThat(model().liveness().isEmpty()).isTrue();
  }

  @Test
  void enabledInAnInstanceRangesOverItsOwnVariables() {
    checks.module(
        "Goal", "VARIABLE done\nSpec == ~done /\\ [][done' = TRUE]_done /\\ WF_done(done' = TRUE)");
    String property = "LET G == INSTANCE Goal WITH done <- y = 1 IN G!Spec";
    assertThat(checks.summary(RING.formatted("WF_vars(Tick) /\\ Fair(Set)", property), CONFIG))
        .startsWith("5 distinct");
    assertThat(checks.summary(RING.formatted("WF_vars(Tick) /\\ WF_y(Set)", property), CONFIG))
        .isEqualTo("LIVENESS");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WF_<<a, b>>(A)",
        "LET v == <<a, b>> IN WF_v(A)",
        "LET B == A  C(n) == B /\\ n = 1 IN \\A n \\in {1} : WF_<<a, b>>(C(n))",
        "Fair(<<a, b>>, A)",
        "Lib(1)!Fair(<<a, b>>, A)",
        "LET B == A IN <>[]~ENABLED B"
      })
  void aNameForAnActionOrASubscriptSpeaksOfThoseVariablesToo(String fairness) {
    checks.module("Library", "CONSTANT N\nFair(v, X) == N = 1 /\\ WF_v(X)");
    checks.module(
        "Abstract",
        """
        VARIABLES a, b
        Lib(n) == INSTANCE Library WITH N <- n
        A == b = 0 /\\ a' = a /\\ b' = 1
        Fair(v, X) == WF_v(X)
        Spec ==\s"""
            + fairness);
    String property = "LET I == INSTANCE Abstract WITH a <- x, b <- x \\div 5 IN I!Spec";
    assertThat(checks.summary(RING.formatted("WF_vars(Tick)", property), CONFIG))
        .isEqualTo("LIVENESS");
  }

  /** Under the symmetry, the token would seem to stay where it is. */
  @Test
  void symmetryIsSwitchedOff() {
    String spec =
        """
        EXTENDS TLC
        CONSTANT S
        VARIABLE token
        Perms == Permutations(S)
        Next == token' \\in S \\ {token}
        Spec == token \\in S /\\ [][Next]_token /\\ WF_token(Next)
        Live == \\A s \\in S : []<>(token = s)
        """;
    assertThat(checks.summary(spec, CONFIG + " CONSTANT S = {a, b} SYMMETRY Perms"))
        .startsWith("2 distinct");
    assertThat(model().description().warnings()).singleElement().asString().contains("Perms");
    assertThat(model().description().reductions()).isEmpty();
  }

  /** Under the view, the fair step and stuttering are two edges from the one state to itself. */
  @Test
  void aCycleMayCloseInTheViewAlone() {
    String spec =
        """
        EXTENDS Integers
        VARIABLES x, n
        Next == x' = x /\\ n' = n + 1
        Spec == x = 0 /\\ n = 0 /\\ [][Next]_<<x, n>> /\\ WF_n(Next)
        Live == <>(x = 1)
        View == x
        """;
    Trace lasso = lasso(spec, CONFIG + " VIEW View");
    assertThat(lasso.steps()).hasSize(1);
    assertThat(lasso.stutters()).isFalse();
  }

  private Trace lasso(String spec, String config) {
    PlainSearch.Result result = checks.check(spec, config);
    assertThat(result.outcome()).isEqualTo(Outcome.LIVENESS);
    return Objects.requireNonNull(result.whole());
  }

  /** Compiles the spec that was last checked. */
  private Model model() {
    return TlaModels.compile(
        FrontEnd.read(
                folder.resolve("M.tla"),
                null,
                List.of(),
                List.of(),
                List.of(),
                CheckRequests.NONE,
                JavaPolicy.REFUSE)
            .spec(),
        new TlaModels.Settings(1, true, line -> {}));
  }
}
