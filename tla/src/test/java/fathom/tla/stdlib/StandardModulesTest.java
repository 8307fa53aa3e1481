package fathom.tla.stdlib;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.compile.Checks;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The standard modules at their edges. The expected values are those that TLC gives. */
class StandardModulesTest {
  private static final String STANDARD = "EXTENDS Integers, Sequences, FiniteSets, Bags, TLC, Json";

  private Checks checks;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void arithmeticRoundsDown() {
    String facts =
        """
        <<(-7) \\div 2, (-7) % 2, 7 \\div (-2), (-7) \\div (-2)>> = <<-4, 1, -4, 3>>
        <<0^1, (-1)^101, (-2)^31 + 1>> = <<0, -1, -2147483647>>
        """;
    assertThat(checks.assume(STANDARD, facts)).isEqualTo("true");
  }

  @Test
  void valuesAreWrittenAsTlcWritesThem() {
    String facts =
        """
        ToString(<<1..3, SUBSET {1}, 3..1>>) = "<<{1, 2, 3}, {{}, {1}}, {}>>"
        ToString([x \\in {2, 3} |-> x]) = "(2 :> 2 @@ 3 :> 3)"
        ToString([a |-> {3, 1}]) = "[a |-> {1, 3}]"
        ToJson([a |-> <<1, {2}>>]) = "{\\"a\\":[1,[2]]}"
        ToJsonObject(<<7, <<8>>>>) = "{\\"0\\":7,\\"1\\":[8]}"
        ToJsonObject([n \\in 1..2 |-> n]) = "[1,2]"
        ToJsonObject(2 :> TRUE) = "{\\"2\\":true}"
        """;
    assertThat(checks.assume(STANDARD, facts)).isEqualTo("true");
  }

  @Test
  void bagsCountCopies() {
    String facts =
        """
        ~IsABag(1) /\\ ~IsABag(<<"a">>) /\\ ~IsABag(<<1, 0>>) /\\ IsABag(<<1>>)
        <<1, 2>> (+) (5 :> 1) = (1 :> 1 @@ 2 :> 2 @@ 5 :> 1)
        <<1, 2>> (-) <<1, 1, 1>> = (2 :> 1)
        <<0, 1>> \\sqsubseteq (2 :> 1) /\\ ~(<<2>> \\sqsubseteq <<1>>) /\\ ~BagIn(2, <<1, 0>>)
        BagUnion({<<1, 2>>, <<3>>}) = <<4, 2>>
        SubBag(<<2>>) = {<<>>, <<1>>, <<2>>}
        """;
    assertThat(checks.assume(STANDARD, facts)).isEqualTo("true");
  }

  @Test
  void aUnionAsksItsListedPartFirst() {
    String facts =
        """
        "none" \\in Nat \\cup {"none"}
        <<1>> \\in [a : {1}] \\cup {<<1>>}
        """;
    assertThat(checks.assume(STANDARD, facts)).isEqualTo("true");
  }

  @Test
  void finitenessIsAnsweredWhereItIsSure() {
    String facts =
        """
        ~IsFiniteSet(Nat \\ {0}) /\\ ~IsFiniteSet([{1} -> Nat]) /\\ ~IsFiniteSet(Seq({1}))
        IsFiniteSet(Seq(1..0)) /\\ IsFiniteSet(Nat \\X {}) /\\ IsFiniteSet(Nat \\cap {1})
        """;
    assertThat(checks.assume(STANDARD, facts)).isEqualTo("true");
  }

  @Test
  void whatTlcRejectsIsAnErrorAndNotFalse() {
    assertThat(checks.assume(STANDARD, "<<1, 0>> (+) <<1>> # <<>>"))
        .startsWith("ASSUMPTION: expected a bag");
    assertThat(checks.assume(STANDARD, "BagCardinality(<<1, 0>>) = 1"))
        .startsWith("ASSUMPTION: expected a bag");
    assertThat(checks.assume(STANDARD, "<<1>> \\notin [a : {1}]"))
        .startsWith("ASSUMPTION: cannot tell");
    assertThat(checks.assume(STANDARD, "[a |-> 1] \\notin Seq({1})"))
        .startsWith("ASSUMPTION: cannot tell");
    assertThat(checks.assume(STANDARD, "~IsFiniteSet(SUBSET {x \\in Nat : x < 2})"))
        .startsWith("ASSUMPTION: cannot tell");
  }

  @Test
  void clocksAndWritingAreRefusedByName() {
    assertThat(checks.assume(STANDARD, "JavaTime > 0")).startsWith("UNSUPPORTED: TLC!JavaTime");
    assertThat(checks.assume(STANDARD, "JsonSerialize(\"f\", <<>>)"))
        .startsWith("UNSUPPORTED: the spec may not write f");
    assertThat(checks.assume(STANDARD, "ToJsonObject(Tail(<<1, 2>>)) # \"\""))
        .startsWith("UNSUPPORTED: Json!ToJsonObject");
  }

  @Test
  void anOperatorIsNativeThroughAnyInstance() {
    checks.module("Inner", "EXTENDS Integers, TLC\nCONSTANT K");
    String instances = "I(k) == INSTANCE Inner WITH K <- k";
    String facts =
        """
        LET T == INSTANCE TLC IN T!ToString(1) = "1"
        LET N == INSTANCE Naturals IN N!+(1, 2) = 3
        I(5)!+(1, 2) = 3 /\\ I(5)!SortSeq(<<2, 1>>, LAMBDA a, b : a = 1) = <<1, 2>>
        LET J(k) == INSTANCE Inner WITH K <- k IN 7 \\in J(1)!Nat
        """;
    assertThat(checks.assume(instances, facts)).isEqualTo("true");
    assertThat(checks.assume("", "LET T == INSTANCE TLC IN T!JavaTime = 0"))
        .startsWith("UNSUPPORTED: TLC!JavaTime");
  }
}
