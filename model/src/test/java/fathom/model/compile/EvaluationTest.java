package fathom.model.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Corners of how TLC evaluates a spec. */
class EvaluationTest {
  private static final String CONFIG = "INIT Init NEXT Next CHECK_DEADLOCK FALSE";

  private Checks checks;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void aRecursivePredicateMayReadAPrimedVariable() {
    String spec =
        """
        EXTENDS Naturals, Sequences
        VARIABLE x
        RECURSIVE Small(_)
        Small(s) == IF s = <<>> THEN TRUE ELSE Head(s) < 2 /\\ Small(Tail(s))
        Init == x = <<>>
        Next == x' \\in {<<1, 1>>, <<1, 2>>} /\\ Small(x')
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void anArgumentOfARecursiveActionFollowsItsAssignments() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLES x, y
        RECURSIVE Step(_, _)
        Step(n, e) == IF n = 0 THEN x' \\in 1..2 /\\ y' = e /\\ y' = x' + 2 ELSE Step(n - 1, e + 1)
        Init == x = 0 /\\ y = 0
        Next == Step(2, x' + 0)
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("3 distinct, 7 generated");
  }

  @Test
  void aPrimedVariableIsAssignedThroughALet() {
    String spec =
        """
        VARIABLE x
        Init == x = 0
        Next == (LET y == x' IN y) = 1
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void aRecursiveFunctionMayUseItsOwnRow() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        row[i \\in 0..3] == [j \\in 0..3 |-> IF j = 0 THEN i + x[1][0] ELSE row[i][j - 1] + 1]
        Init == x = <<[j \\in 0..3 |-> 0]>>
        Next == row[2][3] < 7 /\\ x' = <<row[1]>>
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("3 distinct, 3 generated");
  }

  @Test
  void aFalseConstantInTheSpecificationIsNoPass() {
    String spec =
        """
        VARIABLE x
        Sane == 1 = 2
        Spec == x = 0 /\\ Sane /\\ [][x' = x]_x
        """;
    assertThat(checks.summary(spec, "SPECIFICATION Spec"))
        .startsWith("CONFIG_ERROR: the specification has no behaviour");
  }

  @Test
  void aSpecificationWithoutVariablesChecksItsAssumptions() {
    String spec =
        """
        ASSUME 1 = 2
        Spec == [][TRUE]_<<>>
        """;
    assertThat(checks.summary(spec, "SPECIFICATION Spec")).startsWith("ASSUMPTION");
  }

  @Test
  void aConstantCannotComeFromARegister() {
    String spec =
        """
        EXTENDS TLC
        CONSTANT N
        Count == TLCGet("distinct")
        """;
    assertThat(checks.summary(spec, "CONSTANT N <- Count"))
        .startsWith("UNSUPPORTED: TLCGet in the value of the constant N");
  }
}
