package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.tla.parse.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which flat values, forks and queries could give a wrong result. */
class FastPathTest {
  @Test
  void anElementThatIsPartOfTheStateIsReadAgainInEachState() {
    assertStates(
        """
        VARIABLES f, s
        Init == f = <<0, 0>> /\\ s = {}
        Next == \\/ \\E i \\in 1..2 : \\E g \\in {[f EXCEPT ![i] = 1]} : f' = g /\\ s' = s
                \\/ \\E i \\in 1..3 : \\E t \\in {s \\cup {i}} : s' = t /\\ f' = f
        """,
        "",
        4 * 8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{1} \\X t", "[a : t]", "[{1} -> t]"})
  void aSetInsideAStateKeepsTheElementsThatItHad(String set) {
    String body =
        """
        VARIABLES t, q
        Init == t = {} /\\ q = {}
        Next == \\/ t' = {1} /\\ q' = q
                \\/ Cardinality(t) = 0 /\\ q' = q \\cup {[p |-> %s]} /\\ t' = t
        Empty == \\A m \\in q : Cardinality(m.p) = 0
        """;
    assertStates(body.formatted(set), "INVARIANT Empty", 4);
  }

  @Test
  void aLargeFilterInsideAStateKeepsTheElementsThatItHad() {
    assertStates(
        """
        VARIABLES x, old
        Init == x = 1 /\\ old = <<{1}>>
        Next == x = 1 /\\ x' = 2 /\\ old' = <<{n \\in 1..140000 : n = x} \\cup {0}, 0>>
        Kept == 1 \\in old[1]
        """,
        "INVARIANT Kept", 2);
  }

  @Test
  void aConstantFunctionKeepsNoKeyThatReadsTheState() {
    assertStates(
        """
        VARIABLES t, x
        Id[p \\in {{}, {<<1, 1>>}}] == IF FALSE THEN Id[p] ELSE <<p>>
        Init == t = {} /\\ x = 0
        Next == \\/ x = 0 /\\ x' = 1 + Cardinality(Id[{1} \\X t][1]) /\\ t' = {1}
                \\/ x = 1 /\\ x' = 1 + Cardinality(Id[t \\ t][1]) /\\ t' = t
        """,
        "", 2);
  }

  @Test
  void aValueThatNoStateCanHoldIsNoErrorInAStepThatIsNotTaken() {
    assertStates(
        """
        VARIABLES s, x
        Init == s = {} /\\ x = {1, 2}
        Count == Cardinality({i + j + k : i \\in x, j \\in x, k \\in {n \\in x : n \\in s'}})
        Next == s' = Nat /\\ Count = 0 /\\ x' = x
        """,
        "",
        1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"C_1", "3"})
  void anUntypedModelValueDoesNotMakeOthersComparable(String other) {
    String body =
        """
        CONSTANTS A_1, B, C_1
        VARIABLES s, x
        Init == s = {} /\\ x = 0
        Next == /\\ x < 3 /\\ x' = x + 1
                /\\ s' = CASE x = 0 -> {<<B>>} [] x = 1 -> {<<A_1>>} [] x = 2 -> s \\cup {<<%s>>}
        """;
    assertThat(check(body.formatted(other), "CONSTANTS A_1 = A_1 B = B C_1 = C_1"))
        .hasSize(SearchSetup.values().length)
        .allSatisfy((setup, result) -> assertThat(result.outcome()).isEqualTo(Outcome.SPEC_ERROR));
  }

  @ParameterizedTest
  @ValueSource(strings = {"At(LAMBDA n : k)", "LET K(n) == k IN At(K)"})
  void aKeyThatAnOperatorArgumentUsesIsNoFixedKey(String key) {
    String body =
        """
        VARIABLE f
        At(F(_)) == F(0)
        Init == f = <<0, 0>>
        Next == f' = [k \\in 1..2 |-> IF k = (%s) THEN 1 - f[k] ELSE f[k]]
        """;
    assertStates(body.formatted(key), "", 2);
  }

  @Test
  void aDefinitionThatEachAlternativeUsesPrintsOnce() {
    String body =
        """
        EXTENDS Integers, TLC
        VARIABLE x
        Init == x = 0
        Next == x = 0 /\\ LET p == Print(x, x) IN \\E k \\in 1..3 : x' = p + k
        """;
    List<String> printed = new ArrayList<>();
    PlainSearch.checkInEachSetup(
        () -> Specs.parse(body, "INIT Init NEXT Next CHECK_DEADLOCK FALSE"),
        new TlaModels.Settings(0, true, printed::add));
    assertThat(printed).hasSize(SearchSetup.values().length);
  }

  @Test
  void aConstraintSeesTheFirstStepThatChangesADomain() {
    assertStates(
        """
        VARIABLE f
        Init == f = <<0, 0>>
        Next == f' = (3 :> 0) @@ f
        Small == Cardinality(DOMAIN f) < 3
        """,
        "CONSTRAINT Small",
        1);
  }

  @Test
  void aQuantifierUnderEnabledSeesTheSetOfEachSuccessor() {
    assertStates(
        """
        VARIABLES s, x
        Init == s = {0} /\\ x = 0
        Next == x' = x /\\ \\E i \\in 1..4 : s' = s \\cup {i}
        Same(t) == IF x = 0 THEN t ELSE {}
        Odd == \\E t \\in {s'} : ENABLED (x' = x /\\ ~ \\A e \\in Same(t) : e % 2 = 0)
        Agree == [][Odd = ({1, 3} \\cap s' # {})]_s
        """,
        "PROPERTY Agree", 16);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BagCardinality(DOMAIN b) > 0",
        "DOMAIN ((DOMAIN b) (+) EmptyBag) # {}",
        "DOMAIN ((DOMAIN b) (-) EmptyBag) # {}",
        "DOMAIN ((2 :> 1) @@ DOMAIN b) # {}"
      })
  void theDomainOfAFunctionIsNoFunction(String test) {
    String body =
        """
        VARIABLES b
        Init == b = <<>>
        Next == b' = IF 1 \\in DOMAIN b /\\ %s THEN b ELSE (1 :> 1)
        """;
    assertThat(check(body.formatted(test), ""))
        .allSatisfy((setup, result) -> assertThat(result.outcome()).isEqualTo(Outcome.SPEC_ERROR));
  }

  @Test
  void tenProcessesHaveTheCountedNumberOfStatesUnderSymmetry() {
    String config = "CONSTANT P = {a, b, c, d, e, f, g, h, i, j} SYMMETRY Swaps";
    // There is a state for each bag of ten out of three values.
    assertStates(
        """
        CONSTANT P
        VARIABLE pc
        Swaps == Permutations(P)
        Init == pc = [p \\in P |-> 0]
        Next == \\E p \\in P : pc' = [pc EXCEPT ![p] = (@ + 1) % 3]
        """,
        config, 12 * 11 / 2);
    // A process may follow one that follows no other. There is a state for each partition of ten.
    assertStates(
        """
        CONSTANT P
        VARIABLE follows
        Swaps == Permutations(P)
        Init == follows = {}
        Next == \\E p, q \\in P : /\\ p # q
                                /\\ \\A e \\in follows : p \\notin {e[1], e[2]} /\\ q # e[1]
                                /\\ follows' = follows \\cup {<<p, q>>}
        """,
        config,
        42);
  }

  static void assertStates(String body, String config, long distinct) {
    assertThat(check(body, config))
        .allSatisfy(
            (setup, result) -> {
              assertThat(result.outcome()).as("%s: %s", setup, result.problem()).isNull();
              assertThat(result.distinct()).as("%s", setup).isEqualTo(distinct);
            });
  }

  /** Holds every setup against the one that remembers nothing, and returns what that finds. */
  static PlainSearch.Result assertAlike(Map<SearchSetup, PlainSearch.Result> results) {
    PlainSearch.Result plain = results.get(SearchSetup.NO_MEMO);
    assertThat(plain).as("%s", results).isNotNull();
    assertThat(plain.outcome()).as("%s", plain.problem()).isNull();
    assertThat(results)
        .allSatisfy((setup, result) -> assertThat(result).as("%s", setup).isEqualTo(plain));
    return plain;
  }

  static Map<SearchSetup, PlainSearch.Result> check(String body, String config) {
    return PlainSearch.checkInEachSetup(
        () ->
            Specs.parse(
                "EXTENDS Integers, FiniteSets, Bags, TLC\n" + body,
                "INIT Init NEXT Next CHECK_DEADLOCK FALSE " + config),
        new TlaModels.Settings(0, true, line -> {}));
  }
}
