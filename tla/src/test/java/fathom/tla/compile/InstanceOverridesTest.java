package fathom.tla.compile;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.PlainSearch;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a config's replacements and an {@code ENABLED} mean inside an instance. */
class InstanceOverridesTest {
  /** The root's x stays 0 while z counts to 4, so only a rule that reads z for x can fail. */
  private static final String ROOT =
      """
      EXTENDS Base
      VARIABLE z
      One == INSTANCE Rules WITH x <- z
      Tight == INSTANCE Rules WITH x <- z, N <- 1
      Shifted(d) == INSTANCE Rules WITH x <- z + d
      Two == INSTANCE Nested WITH x <- z
      Gate == INSTANCE Door WITH y <- z
      Small == x < N
      SmallBy(d) == x + d < N
      Range == 0..N - 1
      Step == x < N /\\ x' = x + 1
      Spec == x = 0 /\\ z = 0 /\\ [][z < 4 /\\ z' = z + 1 /\\ x' = x]_<<x, z>> /\\ WF_z(z < 4 /\\ z' = z + 1)
      Rule == %s
      """;

  @TempDir Path folder;
  private Checks checks;

  @BeforeEach
  void writeModules() {
    checks = new Checks(folder);
    checks.module(
        "Base",
        """
        EXTENDS Naturals
        CONSTANT N
        VARIABLE x
        Ok == TRUE
        OkBy(d) == TRUE
        Values == Nat
        Move == x' = x
        """);
    checks.module(
        "Rules",
        """
        EXTENDS Base
        Holds == Ok
        HoldsBy(d) == OkBy(d)
        Passed == LET At(Op(_)) == Op(1) IN At(OkBy)
        Typed == x \\in Values
        CanMove == ENABLED Move
        Moves == [][Move]_x
        Leaves == <>~Ok
        """);
    checks.module(
        "Nested",
        """
        EXTENDS Base
        Inner == INSTANCE Rules WITH x <- 2 * x
        LOCAL INSTANCE Lone WITH w <- x + 1
        Holds == Inner!Holds
        Private == LoneHolds
        """);
    checks.module(
        "Lone",
        """
        EXTENDS Naturals
        VARIABLE w
        LOCAL Under == INSTANCE Rules WITH x <- w, N <- 3
        LoneHolds == Under!Holds
        """);
    checks.module(
        "Door",
        """
        VARIABLE y
        With(A) == ENABLED (y' = 1 /\\ A)
        Through(A) == LET B == A IN With(B)
        Primed(v) == ENABLED (y' = 1 /\\ v' = 2)
        Applied(Op(_)) == ENABLED (y' = 1 /\\ Op(2))
        Own == With(y' = 2)
        RECURSIVE Deep(_, _)
        Deep(n, A) == IF n = 0 THEN With(A) ELSE Deep(0, A)
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          []One!Holds                     ; Ok <- Small          ; INVARIANT 4
          []One!Holds                     ; Ok <-[Base] Small    ; INVARIANT 4
          []One!Ok                        ; Ok <-[Base] Small    ; INVARIANT 4
          []One!Holds                     ; Ok = FALSE           ; INVARIANT 1
          []Tight!Typed                   ; Values <- Range      ; INVARIANT 2
          []Shifted(2)!Holds              ; Ok <- Small          ; INVARIANT 2
          []Shifted(1)!OkBy(1)            ; OkBy <-[Base] SmallBy ; INVARIANT 2
          []One!HoldsBy(1)                ; OkBy <- SmallBy      ; INVARIANT 3
          []One!Passed                    ; OkBy <- SmallBy      ; INVARIANT 3
          []Two!Holds                     ; Ok <- Small          ; INVARIANT 3
          []Two!Private                   ; Ok <- Small          ; INVARIANT 3
          [](\\A d \\in {1} : LET I == INSTANCE Rules WITH x <- z + d IN I!Holds) ; Ok <- Small ; INVARIANT 3
          [](\\A d \\in {1} : LET I == INSTANCE Rules WITH x <- z + d IN I!Ok) ; Ok <-[Base] Small ; INVARIANT 3
          []Shifted(1)!CanMove            ; Move <- Step         ; INVARIANT 3
          One!Moves                       ; Move <- Step         ; PROPERTY 5
          One!Leaves                      ; Ok <- Small          ; null 0
          []Ok                            ; Ok <- Small          ; null 0
          []~Gate!With(z' = 2)            ; ''                   ; INVARIANT 1
          []~Gate!Through(z' = 2)         ; ''                   ; INVARIANT 1
          []~Gate!Primed(z)               ; ''                   ; INVARIANT 1
          []~Gate!Applied(LAMBDA n : z' = n) ; ''                ; INVARIANT 1
          []~Gate!Own                     ; ''                   ; null 0
          [][~Gate!Deep(1, z' = 2)]_z     ; ''                   ; PROPERTY_ERROR 2
          """)
  void readsEachNameWhereItIsUsed(String rule, String replacement, String expected) {
    PlainSearch.Result result =
        checks.check(
            ROOT.formatted(rule),
            "SPECIFICATION Spec PROPERTY Rule CHECK_DEADLOCK FALSE CONSTANTS N = 3 " + replacement);
    assertThat(result.outcome() + " " + result.trace().size())
        .as("%s", result.problem())
        .isEqualTo(expected);
  }
}
