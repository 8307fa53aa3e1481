package fathom.tla.compile;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.input.CheckRequests;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import fathom.tla.syntax.Spec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A name with two definitions is refused only where it matters which one is meant. */
class DuplicateCheckTest {
  private static final String REFUSED = "MODULE_ERROR: The check uses ";

  @TempDir Path folder;
  private Checks checks;

  @BeforeEach
  void makeChecks() {
    checks = new Checks(folder);
    checks.module("State", "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = 1 - x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          D == 9          ; D == 3            ; x < D    ; INVARIANT Inv ; one is 9 and the other 3
          D == {1}        ; D == "one"        ; D = D    ; INVARIANT Inv ; one is {1}
          D == 2 + 1      ; D == 1 + 2        ; x < D    ; INVARIANT Inv ;
          D == 9          ; D == 3            ; x < 2    ; INVARIANT Inv ;
          D == 9          ; D == 3            ; x < D    ; INVARIANT Inv CONSTANT D = 5 ;
          D == 9 E == D   ; D == 3            ; x < E    ; INVARIANT Inv ;
          D == 9 E == 5   ; D == 3            ; x < E    ; INVARIANT Inv CONSTANT E <- D ; one is 9
          D == 9          ; LOCAL D == 3      ; x < D    ; INVARIANT Inv ;
          D(n) == n < 2   ; D(n) == n <= 2    ; D(x)     ; INVARIANT Inv ; FALSE and the other TRUE for (2)
          D(S) == \\E n \\in S : n < 2 ; D(S) == \\A n \\in S : n < 2 ; D({x}) ; INVARIANT Inv ; for ({1, 3})
          D(s) == s[1] < s[2] ; D(s) == s[1] > s[2] ; D(<<x, 2>>) ; INVARIANT Inv ; for (<<2, 1, 3>>)
          D(n) == n < 90  ; D(m) == m < 30    ; D(x)     ; INVARIANT Inv ; in a number or a string
          D(n) == n + n   ; D(m) == 2 * m     ; D(x) < 3 ; INVARIANT Inv ;
          D == x < 2      ; D == x < 1        ; D        ; INVARIANT Inv ; in a number or a string
          D == x < 2      ; D == x = 0        ; TRUE     ; INVARIANT D   ; different formulas
          D == [](x < 2)  ; D == <>(x = 2)    ; TRUE     ; PROPERTY D    ; different formulas
          D == \\E a \\in 0..1 : x = a ; D == /\\ \\E b \\in 0..1 : x = b ; TRUE ; INVARIANT D ;
          """)
  void comparesTheDefinitionsOfTwoExtendedModules(
      String first, String second, String invariant, String config, String difference) {
    checks.module("A", "EXTENDS State\n" + first);
    checks.module("B", "EXTENDS State\n" + second);
    String summary =
        checks.summary("EXTENDS A, B\nInv == " + invariant, "INIT Init NEXT Next " + config);
    if (difference == null) {
      assertThat(summary).startsWith("2 distinct");
    } else {
      assertThat(summary).startsWith(REFUSED + "D").contains(difference, "A.tla:3:", "B.tla:3:");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          D == 9 INSTANCE Limit WITH N <- 3                     ; x < D    ; true
          D == 3 INSTANCE Limit WITH N <- 3                     ; x < D    ; false
          INSTANCE Limit WITH N <- 9 INSTANCE Limit WITH N <- 3 ; x < D    ; true
          I == INSTANCE Both WITH K <- 3                        ; x < I!D  ; true
          I == INSTANCE Both WITH K <- 3                        ; I!Ok(x)  ; true
          I == INSTANCE Both WITH K <- 9                        ; I!Ok(x)  ; false
          INSTANCE Both WITH K <- 3                             ; x < D    ; true
          E == LET D == 1 IN D D == 9                           ; x < D    ; false
          I(k) == INSTANCE Both WITH K <- k                     ; I(9)!Ok(x) ; false
          """)
  void followsInstances(String instances, String invariant, boolean isRefused) {
    checks.module("Limit", "CONSTANT N\nD == N");
    checks.module(
        "Both", "EXTENDS Naturals\nCONSTANT K\nD == 9\nINSTANCE Limit WITH N <- K\nOk(n) == n < D");
    String root = "EXTENDS State\n" + instances + "\nInv == " + invariant;
    assertThat(checks.summary(root, "INIT Init NEXT Next INVARIANT Inv"))
        .startsWith(isRefused ? REFUSED : "2 distinct");
  }

  @Test
  void refusesToDefineAKnownNameAgain() {
    checks.module("A", "D == 9");
    for (String again : List.of("EXTENDS A\nD == 3", "INSTANCE A\nD == 3", "D == 9\nD == 3")) {
      assertThat(checks.summary(again + "\nASSUME D = 9", "")).startsWith("MODULE_ERROR");
    }
  }

  @Test
  void passesOnTheWarningsOfTheParser() {
    checks.module("A", "D == 9");
    checks.module("B", "D == 3");
    checks.check("EXTENDS State, A, B\nINSTANCE B", "INIT Init NEXT Next");
    Spec spec =
        FrontEnd.read(
                folder.resolve("M.tla"),
                null,
                List.of(),
                List.of(),
                List.of(),
                CheckRequests.NONE,
                JavaPolicy.REFUSE)
            .spec();
    TlaModels.Settings settings = new TlaModels.Settings(0, true, line -> {});
    assertThat(TlaModels.compile(spec, settings).description().warnings())
        .hasSize(2)
        .allMatch(warning -> warning.contains("A.tla:2:1"))
        .anyMatch(warning -> warning.startsWith("B.tla:2:1: The definition of 'D' conflicts"));
  }
}
