package fathom.tla.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each set here is past the limit on a list, so a check passes only if it is never listed. */
class LargeSetsTest {
  private static final String CONFIG = "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";

  private Checks checks;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void setsAreSearchedAndComparedWithoutAList() {
    String facts =
        """
        \\E s \\in SUBSET (1..40) : 3 \\in s
        \\E f \\in [1..40 -> 0..3] : f[40] = 2
        \\E r \\in [a : 1..100000, b : 1..100000] : r.b = 7
        (CHOOSE s \\in {t \\in SUBSET (1..40) : Cardinality(t) = 2} : TRUE) = {1, 2}
        (CHOOSE i \\in (1..2000000000) \\ {1} : TRUE) = 2
        (CHOOSE i \\in (5..2000000000) \\cup {3} : i > 3) = 5
        (1..100000) \\X (1..100000) \\subseteq Nat \\X Nat
        [1..40 -> BOOLEAN] \\subseteq Seq(BOOLEAN)
        SUBSET (1..40) # {}
        Cardinality((1..2000000000) \\cap (1000000001..2100000000)) = 1000000000
        {i % 2 : i \\in 1..10000001} = {0, 1}
        """;
    assertThat(checks.assume("EXTENDS Naturals, Sequences, FiniteSets", facts)).isEqualTo("true");
  }

  @Test
  void aQuantifierAtTheTopOfARuleOrAnActionIsNotListed() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        Init == x = 0
        Next == x = 0 /\\ x' = 1 /\\ \\A i \\in 1..10000001 : i >= x'
        Inv == \\A i \\in 1..2000000000, j \\in {1, 2} : i + x < 0
        Holds == TRUE
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("INVARIANT");
    assertThat(checks.summary(spec, CONFIG.replace("Inv ", "Holds ")))
        .isEqualTo("2 distinct, 2 generated");
  }

  @Test
  void aGuardInFrontOfALargeChoiceSparesIt() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        Init == x = 0
        Big == \\E i \\in 1..70000 : i = 70000 /\\ x' = 4
        Next == (x = 0 \\/ x < 1) /\\ (x' = 1 \\/ x' = 2 \\/ x' = 3 \\/ Big)
        Inv == x <= 4
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("5 distinct, 9 generated");
  }
}
