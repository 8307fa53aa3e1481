package fathom.tla.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each conjunct of a specification is obeyed or refused, and each of a property is checked. */
class SpecConjunctsTest {
  /** Left to itself, x starts at 0 or 1 and counts to 4. */
  private static final String COUNTER =
      """
      EXTENDS Naturals
      VARIABLE x
      Next == x < 4 /\\ x' = x + 1
      Below(n) == [][x' < n]_x
      Always(F) == []F
      RECURSIVE Fair(_), Rules(_)
      Fair(n) == IF n = 0 THEN TRUE ELSE WF_x(x = n - 1 /\\ Next) /\\ Fair(n - 1)
      Rules(n) == IF n = 0 THEN TRUE ELSE Below(n) /\\ Rules(n - 1)
      Spec == x \\in 0..1 /\\ [][Next]_x /\\ (%s)
      Inv == x < 3
      Prop == %s
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          \\A n \\in 3..4 : Below(n)                    ; 3 distinct
          \\A n \\in 3..4 : WF_x(Next) /\\ [](x < n)    ; 3 distinct
          \\A n \\in {1} : [](x < n)                    ; 1 distinct
          \\A n \\in {1} : x = n /\\ SF_x(Next)         ; 4 distinct
          ~\\E n \\in {3} : <>(x = n)                   ; 3 distinct
          ~<><<x' = 3>>_x                               ; 3 distinct
          1 < 2 => Below(3)                             ; 3 distinct
          1 > 2 => Below(3)                             ; 5 distinct
          IF 1 > 2 THEN WF_x(Next) ELSE Below(2)        ; 2 distinct
          CASE 1 > 2 -> Below(2) [] OTHER -> Below(3)   ; 3 distinct
          (1 < 2 /\\ WF_x(Next)) \\/ (1 > 2 /\\ SF_x(Next)) ; 5 distinct
          \\E n \\in {} : WF_x(Next)                    ; 0 distinct
          \\A n \\in Nat : WF_x(Next)                   ; 5 distinct
          Fair(4) /\\ (x = 1 ~> x = 2) /\\ [](x = 1 => <>(x = 2)) ; 5 distinct
          x = 0 => Below(3)                             ; UNSUPPORTED
          Below(2) \\/ Below(3)                         ; UNSUPPORTED
          \\E n \\in 2..3 : Below(n)                    ; UNSUPPORTED
          \\A n \\in {x + 2} : Below(n)                 ; UNSUPPORTED
          [](x = 2 => [](x = 2))                        ; UNSUPPORTED
          Always(Below(3))                              ; UNSUPPORTED
          <>(x = 0) <=> Below(3)                        ; UNSUPPORTED
          Rules(3)                                      ; UNSUPPORTED
          \\A n \\in {1} : \\EE y : [](x = y)           ; UNSUPPORTED
          (x = 0) -+-> [](x = 0)                        ; UNSUPPORTED
          """)
  void obeysOrRefusesAConjunctOfTheSpecification(String conjunct, String expected) {
    assertThat(check(conjunct, "TRUE", "CHECK_DEADLOCK FALSE")).startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          \\A n \\in {3} : Below(n)  ; INVARIANT Inv CHECK_DEADLOCK FALSE ; 3 distinct
          \\A n \\in {3} : Below(n)  ; CHECK_DEADLOCK TRUE                ; DEADLOCK
          \\E n \\in {3} : Below(n)  ; CHECK_DEADLOCK FALSE               ; 5 distinct
          \\E n \\in {3} : Below(n)  ; INVARIANT Inv CHECK_DEADLOCK FALSE ; UNSUPPORTED
          \\E n \\in {3} : Below(n)  ; CHECK_DEADLOCK TRUE                ; UNSUPPORTED
          """)
  void reportsNoTraceThatAConjunctRulesOut(String conjunct, String config, String expected) {
    assertThat(check(conjunct, "<>[](x < 3)", "PROPERTY Prop " + config)).startsWith(expected);
  }

  @Test
  void aStepThatARuleForbidsIsStillEnabled() {
    String conjuncts = "WF_x(Next) /\\ \\A n \\in {3} : Below(n)";
    assertThat(check(conjuncts, "<>(x = 4)", "PROPERTY Prop CHECK_DEADLOCK FALSE"))
        .doesNotStartWith("LIVENESS");
  }

  @Test
  void refusesARuleForStepsThatTheNextStateRelationDoesNotGive() {
    String spec =
        """
        VARIABLES x, y
        Spec == x = 0 /\\ y = 0 /\\ [][x' = 1 /\\ y' = y]_x /\\ \\A n \\in {1} : [][y' = n]_y
        """;
    assertThat(new Checks(folder).summary(spec, "SPECIFICATION Spec")).startsWith("UNSUPPORTED");
  }

  @Test
  void refusesATemporalFormulaAsInit() {
    assertThat(new Checks(folder).summary(COUNTER.formatted("TRUE", "TRUE"), "INIT Spec NEXT Next"))
        .startsWith("CONFIG_ERROR: INIT needs a state predicate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          \\A n \\in {1} : x = n /\\ <>(x = 4)          ; PROPERTY
          \\A n \\in 3..9 : Below(n)                    ; PROPERTY
          x = 0 => Below(3)                             ; LIVENESS
          \\E n \\in 2..3 : Below(n)                    ; LIVENESS
          ~<>(x = 3)                                    ; LIVENESS
          Always(Below(3))                              ; LIVENESS
          Rules(3)                                      ; LIVENESS
          CASE x = 0 -> <>(x = 4) [] x = 1 -> Below(3)  ; LIVENESS
          """)
  void checksEveryConjunctOfAProperty(String conjunct, String expected) {
    String property = "[](x < 9) /\\ (" + conjunct + ")";
    assertThat(check("WF_x(Next)", property, "PROPERTY Prop CHECK_DEADLOCK FALSE"))
        .startsWith(expected);
  }

  private String check(String conjunct, String property, String config) {
    return new Checks(folder)
        .summary(COUNTER.formatted(conjunct, property), "SPECIFICATION Spec " + config);
  }
}
