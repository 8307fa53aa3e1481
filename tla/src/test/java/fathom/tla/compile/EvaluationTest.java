package fathom.tla.compile;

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
        .startsWith("CONFIG_ERROR: the constant N cannot be TLCGet");
  }

  @Test
  void aNameIsEvaluatedAgainForEachStepThatEnabledTries() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        Reaches(a) == ENABLED (x' \\in {1, 2} /\\ a = 2)
        Init == x = 0
        Next == /\\ LET a == x' + 0 IN ENABLED (x' \\in {1, 2} /\\ a = 2)
                /\\ Reaches(x' + 0)
                /\\ x' = 1
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void aLambdaMayAskWhetherItsArgumentIsEnabled() {
    String spec =
        """
        VARIABLE x
        OnStep(F(_)) == F(x' = 2)
        Init == x = 0
        Next == x' = 1 /\\ OnStep(LAMBDA A : ENABLED A) = TRUE
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void whatTlcComputesAtTheStartDoesNotBranch() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        On == 1 < 2 \\/ 2 < 3
        Step(guard) == On /\\ guard /\\ x' = 1
        Init == On /\\ x = 0
        Next == \\E i \\in {1} : Step(i = 1 \\/ i < 2)
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void anInnerModuleSeesTheSubstitutionsOfTheOuterOne() {
    String spec =
        """
        EXTENDS Outer
        Far == INSTANCE Outer WITH Limit <- 5
        Init == x = 0
        Next == Far!Go
        """;
    checks.module(
        "Outer",
        """
        EXTENDS Naturals
        CONSTANT Limit
        VARIABLE x
        ---- MODULE Inner ----
        CONSTANT Stride
        Step == x < Limit /\\ x' = x + Stride
        ====
        By(stride) == INSTANCE Inner WITH Stride <- stride
        Go == By(1)!Step""");
    assertThat(checks.summary(spec, CONFIG + " CONSTANT Limit = 1"))
        .isEqualTo("6 distinct, 6 generated");
  }

  @Test
  void aPrimedLevelIsTheNextOne() {
    String spec =
        """
        EXTENDS Naturals, TLC
        VARIABLE x
        Init == x = TLCGet("level") + 1
        Next == x < 4 /\\ x' = TLCGet("level")'
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("4 distinct, 4 generated");
  }

  @Test
  void aRecursiveActionMayTakeAnAction() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLES x, y
        RECURSIVE Count(_, _)
        Count(n, A) == (A /\\ y' = n) \\/ (n > 0 /\\ Count(n - 1, A))
        Init == x = 0 /\\ y = 0
        Next == \\E k \\in {1 - x} : Count(1, x' = k)
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("4 distinct, 9 generated");
  }

  @Test
  void aFunctionInAnArmIsEvaluatedOnlyWhereItIsApplied() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        Halves == IF x = 0 THEN [i \\in 0..2 |-> 2 \\div i] ELSE <<0>>
        Init == x = 0
        Next == x' = Halves[1]
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void aFunctionOfSeveralArgumentsIsComputedAtOnce() {
    String spec =
        """
        EXTENDS Naturals, TLC
        ASSUME DOMAIN [i, j \\in 0..1 |-> Assert(i = 0, "no")] # {}
        """;
    assertThat(checks.summary(spec, "")).startsWith("ASSUMPTION: assertion failed");
  }

  @Test
  void aPostconditionCannotReadAVariable() {
    String spec =
        """
        VARIABLE x
        Init == x = 0
        Next == x' = x
        After == x = x
        """;
    assertThat(checks.summary(spec, CONFIG + " POSTCONDITION After"))
        .startsWith("POSTCONDITION: the variable x has no value here");
  }

  @Test
  void setsThatCannotBeListedAreComparedByTheirParts() {
    String spec =
        """
        [{1} -> Nat] = [{1} -> Nat]
        [i \\in 2..3 |-> 1] \\notin Nat \\X Nat
        """;
    assertThat(checks.assume("EXTENDS Naturals", spec)).isEqualTo("true");
  }

  @Test
  void aUniversalActionTakesItsInstancesInTlcsOrder() {
    String spec =
        """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == \\A i, j \\in {1, 2} : (<<i, j>> = <<1, 2>> => x' = 1) /\\ (<<i, j>> = <<2, 1>> => y' = x')
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void aLocalOperatorFollowsEnabledIntoAnInstance() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        Shifted == INSTANCE Part WITH y <- x + 1
        Init == x = 0
        Next == Shifted!Ready /\\ x' = 1
        """;
    checks.module("Part", "VARIABLE y\nReady == LET Is(n) == y' = n IN ENABLED Is(7)");
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void anActionThatIsOnlyAskedAboutLeavesAPropertyAnInvariant() {
    String spec =
        """
        VARIABLE x
        Can(A) == ENABLED A
        Init == x = 0
        Next == x' = 1
        Always == []Can(x = 0 /\\ x' = 1)
        """;
    assertThat(checks.summary(spec, CONFIG + " PROPERTY Always")).isEqualTo("INVARIANT");
  }

  @Test
  void aStringMayHoldABacktick() {
    assertThat(checks.assume("", "\"`\" # \",\"")).isEqualTo("true");
  }

  @Test
  void aRecursiveOperatorMayUseAPrimedArgumentUnderEnabled() {
    String spec =
        """
        EXTENDS Naturals
        VARIABLE x
        RECURSIVE Reaches(_, _)
        Reaches(n, a) == IF n > 0 THEN Reaches(n - 1, a)
                         ELSE LET b == a + 0 IN ENABLED (x' \\in {1, 2} /\\ b = 2)
        Init == x = 0
        Next == x' = 1 /\\ Reaches(1, x' + 0) = TRUE
        """;
    assertThat(checks.summary(spec, CONFIG)).isEqualTo("2 distinct, 3 generated");
  }

  @Test
  void aConstraintThatIsAlwaysFalseIsNoPass() {
    String spec =
        """
        VARIABLE x
        Init == x = 0
        Next == x' = 1
        Never == 1 = 2
        """;
    for (String keyword : new String[] {" CONSTRAINT", " ACTION_CONSTRAINT"}) {
      assertThat(checks.summary(spec, CONFIG + keyword + " Never"))
          .startsWith("CONFIG_ERROR: the constraint Never is false");
    }
  }
}
