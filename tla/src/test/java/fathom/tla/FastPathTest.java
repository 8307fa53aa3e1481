package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.tla.parse.Specs;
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

  private static void assertStates(String body, String config, long distinct) {
    assertThat(check(body, config))
        .allSatisfy(
            (setup, result) -> {
              assertThat(result.outcome()).as("%s: %s", setup, result.problem()).isNull();
              assertThat(result.distinct()).as("%s", setup).isEqualTo(distinct);
            });
  }

  private static Map<SearchSetup, PlainSearch.Result> check(String body, String config) {
    return PlainSearch.checkInEachSetup(
        () ->
            Specs.parse(
                "EXTENDS Integers, FiniteSets, Bags, TLC\n" + body,
                "INIT Init NEXT Next CHECK_DEADLOCK FALSE " + config),
        new TlaModels.Settings(0, true, line -> {}));
  }
}
