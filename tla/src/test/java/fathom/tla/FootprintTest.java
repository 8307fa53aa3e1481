package fathom.tla;

import static fathom.tla.FastPathTest.assertAlike;
import static fathom.tla.FastPathTest.assertStates;
import static fathom.tla.FastPathTest.check;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A query's answer must not outlive a change of anything that it depends on. Each step here changes
 * one variable, so an answer that overlooks that variable is soon wrong.
 */
class FootprintTest {
  /** The 70 slots of wide make the bits of the later slots wrap around. */
  private static final String MODEL =
      """
      VARIABLES wide, wider, s, x, f, seen
      OfX == Cardinality({i + j + k : i \\in 0..x, j \\in 0..x, k \\in 0..x})
      OfSize == Cardinality({i + j + k : i \\in 0..1, j \\in 0..1, k \\in 0..Cardinality(s)})
      OfKey == Cardinality({IF 2 \\in s THEN 0 ELSE i + j + k : i, j, k \\in 0..x})
      OfNext == Cardinality({i + j + k : i \\in 0..x', j \\in 0..x', k \\in 0..x})
      Init == /\\ wide = [i \\in 1..35 |-> 0] /\\ wider = wide
              /\\ s = {} /\\ x = 0 /\\ f = <<0, 0>> /\\ seen = 0
      Flip(i) == s' = IF i \\in s THEN s \\ {i} ELSE s \\cup {i}
      Change == \\/ (\\E i \\in 1..3 : Flip(i)) /\\ UNCHANGED <<x, f>>
                \\/ x' = (x + 1) % 3 /\\ UNCHANGED <<s, f>>
                \\/ f' \\in {<<0, 0>>, <<0>>} /\\ UNCHANGED <<s, x>>
      Rest == UNCHANGED <<wide, wider>>
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OfX = 4",
        "OfSize = 4",
        "OfKey = 1",
        "Cardinality(s) = 1",
        "Cardinality(DOMAIN f) = 1",
        "\\A m \\in s : m # 2",
        "\\A m \\in s : m > x",
        "\\A m \\in s : m # Cardinality(s) + OfX",
        "Cardinality({m \\in s : m > x}) = 1",
        "{m \\in s : m > x} = {3}",
        "\\E m \\in s : m + x = TLCGet(\"level\")"
      })
  void aTestOfOneStateIsAnsweredForThatState(String test) {
    assertFollows(
        """
        Next == Change /\\ Rest /\\ seen' \\in {IF Test = Test' THEN 0 ELSE 1}
        Rule == x # 1 \\/ Test \\/ seen = 0
        """,
        test,
        "CONSTRAINT Rule");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UNCHANGED x \\/ s' = {1}",
        "UNCHANGED s \\/ x = 1",
        "(UNCHANGED x) = (s = {})",
        "OfNext # 6",
        "\\A m \\in s : m # x'",
        "\\A m \\in s' : m # x"
      })
  void aTestOfAStepIsAnsweredForThatStep(String test) {
    assertFollows(
        """
        Next == Change /\\ Rest /\\ seen' = IF Test THEN 1 ELSE 0
        Rule == Test \\/ seen = 1
        """,
        test,
        "ACTION_CONSTRAINT Rule");
  }

  /** One behaviour, in which x, y and s change one after the other. Each rule holds. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        // The inner query comes to read y while its answer stays the same.
        "(Outer = 1) = (n < 2)",
        // The query reads a key of a set that it is given, and not the set's own slot.
        "(Has(s) = 1) = (n < 3)",
        // The successor has the same x as the one before it.
        "(UNCHANGED x) = (n > 0)"
      })
  void anAnswerDependsOnWhatItReadsThroughOthers(String rule) {
    String body =
        """
        VARIABLES n, x, y, s
        Inner == Cardinality({IF x = 0 THEN 0 ELSE y * (i + j + k) : i, j, k \\in 0..x})
        Outer == Cardinality({i + j + k : i, j, k \\in 1..Inner})
        Has(t) == LET m == IF 2 \\in t THEN 2 ELSE 1
                  IN m * Cardinality({i + j + k : i, j, k \\in 1..(m + 0 * x)})
        Init == n = 0 /\\ x = 0 /\\ y = 0 /\\ s = {}
        Next == /\\ n < 5 /\\ n' = n + 1 /\\ x' = 1
                /\\ y' = (IF n > 0 THEN 1 ELSE 0) /\\ s' = (IF n > 1 THEN {2} ELSE {})
        Rule == [][%s]_n
        """;
    assertStates(body.formatted(rule), "PROPERTY Rule", 6);
  }

  @Test
  void anOperatorOnASuccessorStillDependsOnTheCurrentState() {
    assertStates(
        """
        VARIABLES x, y
        Sums == Cardinality({i + j + k : i \\in 0..x, j, k \\in 0..y'})
        Init == x = 0 /\\ y = 0
        Next == y' = 0 /\\ x' \\in {Sums % 4}
        """,
        "", 4);
  }

  @Test
  void eachSuccessorOfOneStateMayLeaveTheLayoutOrNot() {
    assertStates(
        """
        VARIABLES f, n
        Init == f = <<0, 0>> /\\ n = 0
        Next == n = 0 /\\ n' \\in 1..4 /\\ f' = (IF n' % 2 = 0 THEN <<0>> ELSE <<1, 1>>)
        Rule == [][Cardinality(DOMAIN f') = 1 + (n' % 2)]_n
        """,
        "PROPERTY Rule", 5);
  }

  private static void assertFollows(String next, String test, String config) {
    String body = MODEL + "Test == " + test + "\n" + next;
    assertThat(assertAlike(check(body, config)).distinct()).isGreaterThan(1);
  }
}
