package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.tla.parse.Specs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which an assignment that is evaluated apart from its action could go wrong. */
class DeferredAssignmentTest {
  /** The action reads n only in its first assignment, which fails once n is 2. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "y' = y",
        "y' = y /\\ y > 5",
        "\\E k \\in {} : y' = k",
        "\\E k \\in s : y' = k",
        "y' \\in {}",
        "(y' = 1 /\\ y > 5) \\/ (y' = 2 /\\ y > 6)",
        "\\E k \\in 1..100 : y' = k /\\ k < y",
        "y' = y /\\ [k \\in {0, 1} |-> IF k = 0 THEN x' ELSE 0][1] = 1",
        "((y' = y /\\ UNCHANGED <<x, n, s>>) \\cdot (FALSE /\\ y' = y))"
      })
  void anErrorIsMetWhetherOrNotAStepFollows(String rest) {
    String body =
        """
        VARIABLES n, x, y, s
        Init == n = 0 /\\ x = 0 /\\ y = 0 /\\ s = {}
        Next == \\/ n < 2 /\\ n' = n + 1 /\\ UNCHANGED <<x, y, s>>
                \\/ x' = 0 \\div (2 - n) /\\ UNCHANGED <<n, s>> /\\ (%s)
        """;
    assertOutcome(body.formatted(rest), Outcome.SPEC_ERROR);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x' = y' + x /\\ y' = 0",
        "x' = y' + x /\\ y' = 0 /\\ x' = 0",
        "LET t == y' IN x' = (IF x = 0 THEN t ELSE 0) /\\ y' = 0 /\\ (x = 1 \\/ t = 0) /\\ x' = 0"
      })
  void anAssignmentDoesNotSeeALaterOne(String next) {
    assertOutcome("VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == " + next, Outcome.SPEC_ERROR);
  }

  @Test
  void anAssignmentSeesTheEarlierOnes() {
    FastPathTest.assertStates(
        """
        VARIABLES x, f, s, z
        Init == x = 0 /\\ f = <<0, 0>> /\\ s = {0} /\\ z = 1
        Next == \\E i \\in 1..2 : /\\ x' = (x + 1) % 3
                                /\\ f' = [f EXCEPT ![i] = x']
                                /\\ s' = {f'[1], f'[2]}
                                /\\ z' = Cardinality(s') + x'
        Sums == z = Cardinality({f[1], f[2]}) + x
        """,
        "INVARIANT Sums", 15);
  }

  @Test
  void aSecondAssignmentIsATest() {
    FastPathTest.assertStates(
        """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == \\/ x' = (x + y) % 4 /\\ UNCHANGED x /\\ y' = y + 1
                \\/ x' = (x + y) % 4 /\\ x' = 1 /\\ y' = y
        """,
        "", 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x' = x", "x > 5 /\\ x' = x", "\\E k \\in 1..3 : k > 5 /\\ x' = k"})
  void whatAnArgumentPrintsIsPrintedOnceInEachState(String rest) {
    String body =
        """
        EXTENDS Integers, TLC
        VARIABLES x, y
        Set(v) == y' = IF y >= 0 THEN v ELSE 0
        Init == x = 0 /\\ y = 0
        Next == \\/ x < 3 /\\ x' = x + 1 /\\ y' = y
                \\/ Set(Print("step", y)) /\\ (%s)
        """;
    List<String> printed = new ArrayList<>();
    TlaModel model = compile(body.formatted(rest), "", printed::add);
    for (SearchSetup setup : SearchSetup.values()) {
      printed.clear();
      assertThat(PlainSearch.check(model, setup, 10).distinct()).isEqualTo(4);
      assertThat(printed).as("%s", setup).hasSize(4);
    }
  }

  /** The last conjunct lists t, after the assignment has taken it as a part of the state. */
  @ParameterizedTest
  @ValueSource(strings = {"{m \\in s : m > 1}", "IF x >= 0 THEN s ELSE {}", "DOMAIN f", "g[1]"})
  void aSetThatIsListedLaterIsStillReadInEachState(String set) {
    String body =
        """
        VARIABLES s, f, g, x
        Init == s = {} /\\ f = <<>> /\\ g = <<{}>> /\\ x = 0
        Add(i) == s' = s \\cup {i} /\\ f' = (i :> 0) @@ f /\\ g' = <<s'>> /\\ x' = 0
        Count == LET t == %s
                 IN x' = Cardinality(t) + 0 * x /\\ ToString(t) # "" /\\ UNCHANGED <<s, f, g>>
        Next == Count \\/ \\E i \\in 2..4 : Add(i)
        Counted == x \\in {0, Cardinality(s)}
        """;
    FastPathTest.assertStates(body.formatted(set), "INVARIANT Counted", 15);
  }

  /** Nothing needs x' until the step is written, and with it the lazy value in y'. */
  @Test
  void anAssignmentThatOnlyALazyValueNeedsIsPartOfTheStep() {
    String body =
        """
        VARIABLES x, y
        Init == x = 0 /\\ y = <<[k \\in SUBSET {1} |-> 0], 0>>
        Next == x < 3 /\\ x' = x + 1 /\\ y' = [y EXCEPT ![1] = [k \\in SUBSET {1} |-> x']]
                      /\\ y'[2] = 0
        Copied == y[1][{}] = x
        """;
    FastPathTest.assertStates(body, "INVARIANT Copied", 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LET t == y' IN y' \\in 0..2 /\\ (t > 0 \\/ x = 0) /\\ x' = (IF x < 2 THEN t ELSE 0)",
        "(y' = 1 \\/ TRUE) /\\ x' = (IF x = 9 THEN y' ELSE (x + 1) % 3) /\\ y' \\in 0..1",
        "y' = (y + 1) % 3 /\\ Set(IF ENABLED (y' = y /\\ y > 0) THEN y' ELSE 2)",
        "y' = (y + 1) % 3 /\\ x' = IF UNCHANGED y THEN 0 ELSE ((y + y) % 3)'",
        "x' = (x + TLCGet(\"level\")) % 3 /\\ y' = y + 1 /\\ y < 4",
        "\\A i \\in 1..2 : x' = (x + 1) % 3 /\\ y' = (y + x') % 3",
        "LET r == RandomElement(0..2) IN Set(r) /\\ y' = IF y < 2 THEN y + 1 ELSE r",
        "(x' = (x + 1) % 3 /\\ y' = x) \\cdot (y' = (x + y) % 3 /\\ x' = y)",
        "((y' = (x + y + 1) % 3 /\\ x' = x) \\cdot (y' = (2 * y) % 3)) /\\ Set(y')",
        "y' = (y + 1) % 3 /\\ LET R[n \\in 0..2] == IF n = 0 THEN y' ELSE R[n - 1] IN Set(R[x])"
      })
  void anAssignmentMeansTheSameApartFromItsAction(String next) {
    String body =
        """
        VARIABLES x, y
        Set(v) == x' = IF x >= 0 THEN v ELSE 0
        Init == x = 0 /\\ y = 0
        Next ==\s""";
    assertThat(FastPathTest.assertAlike(FastPathTest.check(body + next, "")).distinct())
        .isGreaterThan(1);
  }

  @Test
  void instancesOfOneActionKeepTheirOwnVariablesAndArguments() {
    FastPathTest.assertStates(
        """
        VARIABLES x, y
        ---- MODULE Counter ----
        CONSTANT By
        VARIABLES a, b
        Step == b' = b /\\ a' = (a + By + 0 * b') % 4
        ====
        OfX(n) == INSTANCE Counter WITH a <- x, b <- y, By <- n
        OfY == INSTANCE Counter WITH a <- y, b <- x, By <- 2
        Init == x = 0 /\\ y = 0
        Next == OfY!Step \\/ \\E n \\in {0, y} : ENABLED OfY!Step /\\ OfX(n)!Step
        """,
        "", 4);
  }

  /** Each action reads the whole state, so the usual search defers after some 5,000 states. */
  @Test
  void deferralMayBeginInTheMiddleOfASearch() {
    FastPathTest.assertStates(
        """
        VARIABLES a, b, c, d
        Init == a = 0 /\\ b = 0 /\\ c = 0 /\\ d = 0
        Step(i) == /\\ a' = (b + i) % 9 /\\ b' = (c + a') % 9
                   /\\ c' = (d + i * i) % 9 /\\ d' = (a + 1) % 9
        Next == \\E i \\in 0..7 : Step(i)
        """,
        "", 9 * 9 * 9 * 9);
  }

  @Test
  void aNormalFormKeepsADomainApartFromItsFunction() {
    String body =
        """
        EXTENDS Integers, FiniteSets, TLC
        VARIABLES pc, t, out
        Init == pc = 1 /\\ t = <<>> /\\ out = 0
        Next == \\/ pc = 0 /\\ pc' = 1 /\\ t' = (5 :> out) /\\ out' = out
                \\/ pc = 1 /\\ pc' = 2 /\\ t' = DOMAIN ((7 :> 0) @@ t) /\\ out' = out
                \\/ pc = 2 /\\ pc' = 0 /\\ t' = t /\\ out' = Cardinality(t)
        Inv == out # 3
        """;
    TlaModel reduced = compile(body, "INVARIANT Inv", line -> {}).withFoundReductions();
    assertThat(FastPathTest.assertAlike(PlainSearch.checkInEachSetup(reduced)).distinct())
        .isEqualTo(8);
  }

  @Test
  void aConstraintSeesWhatAnAssignmentChanges() {
    FastPathTest.assertStates(
        "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 9\nSmall == x < 3",
        "CONSTRAINT Small", 3);
  }

  /** One assignment is deferred twice, and y' is given only the first time. */
  @Test
  void anAssignmentSeesAnotherOnlyOnThePathsThatMadeIt() {
    assertOutcome(
        """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == (y' = 0 \\/ TRUE) /\\ x' = x * y' /\\ y' = 0
        """,
        Outcome.SPEC_ERROR);
  }

  /** Under the reduction t is reset wherever pc is 0. The last action keeps out needed. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pc' = 0 /\\ t' = (t + out) % 3 /\\ out' = (t' + out) % 3",
        "pc' = 0 /\\ t' = 2 /\\ out' = (t + t' + out) % 3",
        "t' = (t + out) % 3 /\\ out' = t /\\ pc' = (pc + out) % 2",
        "(UNCHANGED pc \\/ pc' = 0) /\\ t' = (IF out = 1 THEN 1 ELSE t) /\\ out' = t"
      })
  void aSuccessorIsInNormalFormAndItsAssignmentsSeeEachOtherWithoutIt(String leave) {
    String body =
        """
        EXTENDS Integers
        VARIABLES pc, t, out
        Init == pc = 0 /\\ t = 0 /\\ out = 0
        Next == \\/ pc = 0 /\\ pc' = 1 /\\ out' = out /\\ \\E i \\in 1..2 : t' = (out + i) % 3
                \\/ pc = 1 /\\ LEAVE
                \\/ out = 1 /\\ UNCHANGED <<pc, t, out>>
        """;
    TlaModel whole = compile(body.replace("LEAVE", leave), "", line -> {});
    TlaModel reduced = whole.withFoundReductions();
    assertThat(FastPathTest.assertAlike(PlainSearch.checkInEachSetup(reduced)).distinct())
        .isLessThan(PlainSearch.check(whole, SearchSetup.USUAL, 100).distinct());
  }

  @Test
  void overwritingAKeyStillAsksWhetherItIsInTheDomain() {
    FastPathTest.assertStates(
        """
        VARIABLE f
        Init == f = [a |-> 0, b |-> 0]
        Next == f' = [f EXCEPT !.b = 1] \\/ f' = [a |-> f.a]
        """,
        "",
        3);
  }

  private static TlaModel compile(String body, String config, Consumer<String> printer) {
    return TlaModels.compile(
        Specs.parse(body, "INIT Init NEXT Next CHECK_DEADLOCK FALSE " + config),
        new TlaModels.Settings(0, true, printer));
  }

  private static void assertOutcome(String body, Outcome expected) {
    assertThat(FastPathTest.check(body, ""))
        .hasSize(SearchSetup.values().length)
        .allSatisfy(
            (setup, result) -> assertThat(result.outcome()).as("%s", setup).isEqualTo(expected));
  }
}
