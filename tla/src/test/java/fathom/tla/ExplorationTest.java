package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a cache could lose a state, on spaces whose size is known. */
class ExplorationTest {
  private static final String PLAIN = "INIT Init NEXT Next CHECK_DEADLOCK FALSE ";

  @TempDir Path folder;
  private final List<String> printed = new ArrayList<>();

  @Test
  void aSecondAssignmentIsARead() throws IOException {
    assertSpace(
        """
        VARIABLES x, y
        Init == x \\in 0..3 /\\ y = 0
        Next == x' = 2 /\\ UNCHANGED x /\\ y' = 1
        """,
        PLAIN,
        5,
        6);
  }

  @Test
  void writingTheValueThatASlotHasIsStillAWrite() throws IOException {
    assertSpace(
        """
        VARIABLES f, done
        Init == f \\in [1..2 -> 0..1] /\\ done = FALSE
        Next == ~done /\\ done' = TRUE /\\ f' = <<0, 0>>
        """,
        PLAIN,
        5,
        8);
  }

  @Test
  void enabledAndLazyArgumentsAreReads() throws IOException {
    assertSpace(
        """
        VARIABLES x, y
        Pick(c, a, b) == IF c THEN a ELSE b
        Init == x \\in 0..2 /\\ y = 0
        Next == y = 0 /\\ y' = Pick(ENABLED (x > 0 /\\ x' = x), x, 7) /\\ x' = 0
        """,
        PLAIN,
        6,
        6);
  }

  @Test
  void anActionThatReadsManySlotsFirstIsStillFound() throws IOException {
    assertSpace(
        """
        VARIABLES f
        Init == f = [i \\in 1..12 |-> 0]
        Next == \\E i \\in 1..12 : f[i] = 0 /\\ f' = [f EXCEPT ![i] = 1]
        """,
        PLAIN,
        4096,
        12 * 2048 + 1);
  }

  @Test
  void recalledOperatorsSeeTheNextStateAndTheirArguments() throws IOException {
    // TLCGet keeps the action out of the memo, so Sum goes through the table of operators.
    assertSpace(
        """
        VARIABLES f, s
        Sum(k) == Cardinality({t \\in (1..3) \\X (1..9) : \\E a, b \\in {0} : t[2] <= k * f[t[1]] + a + b})
        Init == f = <<0, 0, 0>> /\\ s = <<0, 0, 0>>
        Next == /\\ TLCGet("level") > 0
                /\\ \\E i \\in 1..3 : f' = [f EXCEPT ![i] = (@ + 1) % 4]
                /\\ s' = <<Sum(1)', Sum(2)', Sum(1)' - Sum(1)>>
        Inv == s[1] = f[1] + f[2] + f[3] /\\ s[2] = 2 * s[1] /\\ s[3] \\in {0, 1, -3}
        """,
        PLAIN + "INVARIANT Inv", 101, 304);
  }

  @Test
  void aConstraintIsTestedAgainWhenAStepChangesWhatItReads() throws IOException {
    assertSpace(
        """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == (x' = x + 1 /\\ y' = y) \\/ (y' = (y + 1) % 5 /\\ x' = x)
        Small == x < 3 \\/ (x = 3 /\\ y = 0)
        """,
        PLAIN + "CONSTRAINT Small", 16, 33);
  }

  @Test
  void eachChoiceOfAWrappedActionKeepsItsGuardsAndItsTail() throws IOException {
    // The guard holds in two ways at x = 0, and keeps the set that cannot be listed out of reach.
    assertSpace(
        """
        VARIABLES x, last
        Set(v) == x' = v
        Up == x' = x + 1
        Same == x' = x
        Init == x = 0 /\\ last = 0
        Next == \\/ /\\ x < 2 \\/ x = 0
                   /\\ Up \\/ Same \\/ Set(0) \\/ \\E v \\in 1..2 : Set(v)
                   /\\ last' = x' - x
                \\/ /\\ x > 9
                   /\\ Up \\/ Same \\/ Set(0) \\/ \\E v \\in Nat : Set(v)
                   /\\ last' = 0
        """,
        PLAIN,
        6,
        1 + 2 * 2 * 5 + 2 * 5);
  }

  @Test
  void anActionThatReadsTooMuchToRememberIsStillTakenWhereItsGuardHolds() throws IOException {
    assertSpace(
        """
        VARIABLES f, ones
        Init == f = [i \\in 1..40 |-> 0] /\\ ones = 0
        Next == \\E i \\in 26..40 : /\\ f[i] = 0
                                  /\\ f' = [f EXCEPT ![i] = 1]
                                  /\\ ones' = Cardinality({j \\in 1..40 : f'[j] = 1})
        Inv == ones = Cardinality({j \\in 1..40 : f[j] = 1})
        """,
        PLAIN + "INVARIANT Inv",
        1 << 15,
        15 * (1 << 14) + 1);
  }

  @Test
  void aBranchThatPrintsDoesSoOnceInEachStateThatTakesIt() throws IOException {
    check(
        """
        VARIABLES x, y
        Init == x \\in 1..2 /\\ y \\in 1..3
        Next == (IF x = 1 THEN PrintT("one") ELSE TRUE) /\\ UNCHANGED <<x, y>>
        """,
        PLAIN,
        true,
        1 << 20);
    assertThat(printed).hasSize(3).containsOnly("\"one\"");
  }

  @Test
  void whatPrintsIsNeverMemoized() throws IOException {
    check(
        "VARIABLE x\nInit == x \\in 1..5\nNext == PrintT(\"hello\") /\\ UNCHANGED x\n",
        PLAIN,
        true,
        1 << 20);
    assertThat(printed).hasSize(5).containsOnly("\"hello\"");
  }

  @Test
  void theBodyOfAnAppliedFunctionBranches() throws IOException {
    assertSpace(
        """
        VARIABLE x
        Ways[n \\in Nat] == IF n = 0 THEN x = 0 ELSE Ways[n - 1] \\/ Ways[n - 1]
        Init == x = 0
        Next == Ways[3] /\\ x' = 1
        """,
        PLAIN,
        2,
        9);
  }

  @Test
  void anErrorShowsItsExpressionValuesDefinitionsAndTrace() throws IOException {
    PlainSearch.Result result =
        check(
            """
            VARIABLE x
            Table == <<1, 2>>
            Look(i) == Table[i + 1]
            Init == x = 0
            Next == x' = Look(x)
            """,
            PLAIN,
            true,
            1 << 20);
    assertThat(result.outcome()).isEqualTo(Outcome.SPEC_ERROR);
    assertThat(result.problem().message()).isEqualTo("3 is not in the domain of <<1, 2>>");
    assertThat(result.problem().details())
        .containsExactly("at Table[i + 1]", "in Look(2), M.tla:5:12", "in Next, M.tla:7:14");
    assertThat(result.trace()).hasSize(3);
  }

  /** Checks with the memo off, on, and so small that it is emptied again and again. */
  @Test
  void aChainOfConditionalDefinitionsIsNotUnfolded() throws IOException {
    var body = new StringBuilder("VARIABLES x\nD0 == IF x < 3 THEN x + 1 ELSE x\n");
    for (int link = 1; link <= 40; link++) {
      body.append("D%d == IF x = 1 THEN D%d ELSE D%<d\n".formatted(link, link - 1));
    }
    assertSpace(body + "Init == x = 0\nNext == x' = D40\n", PLAIN, 4, 5);
  }

  @Test
  void aBagIsPatchedKeyByKey() throws IOException {
    assertSpace(
        """
        VARIABLES net, sent, seen
        Add(m, b) == [k \\in DOMAIN b \\cup {m} |->
                        IF k = m THEN (IF m \\in DOMAIN b THEN b[m] + 1 ELSE 1) ELSE b[k]]
        Drop(m, b) == IF b[m] = 1 THEN [k \\in DOMAIN b \\ {m} |-> b[k]]
                      ELSE [k \\in DOMAIN b |-> IF m = k THEN b[k] - 1 ELSE b[k]]
        Init == net = <<>> /\\ sent = [p \\in 1..2 |-> 0] /\\ seen = {}
        Send(p, q) == /\\ sent[p] < 2
                      /\\ sent' = [r \\in 1..2 |-> IF r = p THEN sent[r] + 1 ELSE sent[r]]
                      /\\ net' = Add([to |-> q, v |-> sent[p], hop |-> 0], net)
                      /\\ UNCHANGED seen
        Receive(m) == /\\ net' = IF m.hop = 0 THEN Add([m EXCEPT !.hop = 1], Drop(m, net))
                                ELSE Drop(m, net)
                      /\\ seen' = seen \\cup {m} /\\ UNCHANGED sent
        Next == (\\E m \\in DOMAIN net : Receive(m)) \\/ \\E p, q \\in 1..2 : Send(p, q)
        Inv == \\A a \\in seen, p \\in 1..2 :
                 a.hop = 1 /\\ a.to = p => \\E b \\in seen : b = [a EXCEPT !.hop = 0]
        """,
        PLAIN + "INVARIANT Inv",
        799,
        2377);
  }

  private void assertSpace(String body, String config, long distinct, long generated)
      throws IOException {
    for (long budgetBytes : new long[] {0, 1 << 15, 1 << 26}) {
      PlainSearch.Result result = check(body, config, budgetBytes > 0, budgetBytes + 1024);
      assertThat(result.outcome()).as("%s", result.problem()).isNull();
      assertThat(List.of(result.distinct(), result.generated()))
          .isEqualTo(List.of(distinct, generated));
    }
  }

  private PlainSearch.Result check(String body, String config, boolean memoizes, long budgetBytes)
      throws IOException {
    String text = "---- MODULE M ----\nEXTENDS Integers, FiniteSets, TLC\n" + body + "====\n";
    return PlainSearch.check(
        Files.writeString(folder.resolve("M.tla"), text),
        Files.writeString(folder.resolve("M.cfg"), config),
        List.of(),
        new TlaModels.Settings(0, memoizes, printed::add),
        budgetBytes);
  }
}
