package fathom.tla.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SymmetryAnalysisTest {
  private static final String PART = "CONSTANT c\nIs(n) == n = c";
  private static final String CONFIG =
      """
      INIT Init NEXT Next SYMMETRY Sym
      CONSTANTS Node = {a, b, c} A = a B = b C = c Nil = Nil Quorum = {{a, b}, {a, c}, {b, c}}
      """;

  private static List<String> obstacles(String start, String rule, String config) {
    String body =
        """
        CONSTANTS Node, A, B, C, Nil, Quorum
        VARIABLES who, up, load
        Leader == CHOOSE n \\in Node : TRUE
        Rule == %s
        Init == %s /\\ up = {} /\\ load = [n \\in Node |-> 0]
        Next == \\E n \\in Node : who' = n /\\ up' = up \\cup {n} /\\ load' = [load EXCEPT ![n] = 1]
        Sym == Permutations(Node)
        Turn == {A :> B @@ B :> C @@ C :> A}
        Swap == {A :> B @@ B :> A}
        """;
    return Proofs.obstacles(body.formatted(rule, start), PART, CONFIG + config);
  }

  private static List<String> obstacles(String rule) {
    return obstacles("who = A", rule, "INVARIANT Rule");
  }

  private static String fold(String step) {
    return "LET RECURSIVE F(_) F(S) == IF S = {} THEN 0 ELSE LET x == CHOOSE y \\in S : TRUE IN "
        + step
        + " IN F(up) < 3";
  }

  private static String loop(String total) {
    return "LET RECURSIVE F(_, _) F(S, t) == IF S = {} THEN t ELSE LET x == CHOOSE y \\in S : TRUE"
        + " IN F(S \\ {x}, %s) IN F(up, 0) < 3".formatted(total);
  }

  @Test
  void aViewMustBeSymmetricToo() {
    String listed = "<<who, up, load[A], load[B], load[C]>>";
    String chosen = "<<who, up, load[CHOOSE n \\in up : TRUE]>>";

    assertThat(obstacles("who = A", listed, "VIEW Rule"))
        .anyMatch(it -> it.contains("singles out"));
    assertThat(obstacles("who = A", chosen, "VIEW Rule")).anyMatch(it -> it.contains("CHOOSE"));
    assertThat(obstacles("who = A", "<<who, up>>", "VIEW Rule")).isEmpty();
  }

  @Test
  void aFoldMayStopBeforeAnAssertion() {
    assertThat(obstacles(fold("Assert(load[x] = 1, 0) /\\ F(S \\ {x})"))).isNotEmpty();
  }

  @Test
  void anAssertionMayBeSkippedWhereverItIsWritten() {
    String check = "Assert(load[n] = 1, 0)";
    assertThat(
            obstacles("LET Some(T(_)) == \\E m \\in Node : T(m) IN Some(LAMBDA n : " + check + ")"))
        .isNotEmpty();
    assertThat(obstacles("(CHOOSE n \\in Node : " + check + " /\\ n = who) \\in Node"))
        .isNotEmpty();
    assertThat(
            obstacles(
                "who = A",
                "[][\\E n \\in Node : " + check + " /\\ who' # who]_who",
                "PROPERTY Rule"))
        .isNotEmpty();
  }

  @Test
  void modelValuesOfDifferentTypesAreNotSymmetric() {
    String body =
        "CONSTANT P\nVARIABLE x\nInit == x = 0\nNext == x' \\in P\nSym == Permutations(P)";
    assertThat(
            Proofs.obstacles(body, PART, "INIT Init NEXT Next SYMMETRY Sym CONSTANT P = {p, A_q}"))
        .singleElement()
        .asString()
        .contains("different types");
  }

  @Test
  void provesWhatTellsNoMembersApart() {
    for (String rule :
        List.of(
            "up \\notin Quorum /\\ who # Nil",
            "who \\in {A, B, C}",
            "LET x == A y == B IN who \\in {x, y, C}",
            "who \\in {Leader} \\cup (Node \\ {Leader})",
            "(CHOOSE i \\in {load[n] : n \\in Node} : TRUE) = 0",
            "(CHOOSE m \\in {[at |-> n, v |-> 1].v : n \\in up} : TRUE) = 0",
            "(CHOOSE n \\in Node : n = who) \\in up",
            "ToString(load[who]) # \"1\" /\\ PrintT(\"at \" \\o ToString(who))",
            "\\E m \\in Node : LET P == INSTANCE Part WITH c <- m IN P!Is(who)",
            "\\A n \\in up : Assert(load[n] = 1, n)",
            loop("t + load[x]"),
            fold("load[x] + F(S \\ {x})"),
            "LET f[S \\in SUBSET Node] == IF S = {} THEN 0 ELSE"
                + " LET x == CHOOSE y \\in S : TRUE IN f[S \\ {x}] + load[x] IN f[up] < 3")) {
      assertThat(obstacles(rule)).as(rule).isEmpty();
    }
  }

  @Test
  void findsWhatSinglesOutAMember() {
    for (String rule :
        List.of(
            "who \\in {A, B}",
            "up \\notin Quorum \\ {{A, B}}",
            "who = <<A, B, C>>[1 + load[who]]",
            "(CHOOSE n \\in up : TRUE) = who",
            "(CHOOSE m \\in {[at |-> n, v |-> load[n]] : n \\in up} : TRUE).v = 0",
            "(CHOOSE n \\in Node : \\A m \\in Node : load[n] >= load[m]) = who",
            "(CHOOSE n \\in DOMAIN load : n = n) = who",
            "ToString(who) # \"a\"",
            "RandomElement(Node) # who",
            "LET P == INSTANCE Part WITH c <- A IN P!Is(who)",
            "LET Call(Op(_)) == Op(up) IN Call(LAMBDA S : CHOOSE n \\in S : TRUE) = who",
            "ENABLED (who' = B /\\ who' # who)",
            "\\E n \\in Node : n = who \\/ (Assert(n \\notin up, n) /\\ FALSE)",
            loop("t + t * load[x]"),
            loop("t + Cardinality(S) * load[x]"),
            fold("load[x] - F(S \\ {x})"),
            fold("load[x] + 2 * F(S \\ {x})"),
            fold("load[x] * Cardinality(S) + F(S \\ {x})"))) {
      assertThat(obstacles(rule)).as(rule).isNotEmpty().allMatch(s -> s.contains(".tla:"));
    }
  }

  @Test
  void saysWhatAndWhere() {
    assertThat(obstacles("who # B"))
        .containsExactly("SYMMETRY Sym is not proved: B, which is read at M.tla:5, singles out b.");
    assertThat(obstacles("who # Leader"))
        .containsExactly(
            "SYMMETRY Sym is not proved: the CHOOSE at M.tla:4 may single out one of the permuted"
                + " values, in Leader, which is read at M.tla:5.");
  }

  @Test
  void constraintsCountToo() {
    assertThat(obstacles("who = A", "who # B", "CONSTRAINT Rule")).hasSize(1);
    assertThat(obstacles("who = A", "who' # B", "ACTION_CONSTRAINT Rule")).hasSize(1);
    assertThat(obstacles("who = A", "[][who' # B]_who", "PROPERTY Rule")).hasSize(1);
    assertThat(obstacles("who = A", "who # B", "")).isEmpty();
  }

  @Test
  void theGroupIsWhatThePermutationsGenerate() {
    String ring = "\\A n \\in up : (A :> B @@ B :> C @@ C :> A)[n] # who";
    assertThat(obstacles("who = A", ring, "INVARIANT Rule CONSTANT Sym <- Turn")).isEmpty();
    assertThat(obstacles("who = A", ring, "INVARIANT Rule")).isNotEmpty();
    assertThat(obstacles("who = A", "who # C", "INVARIANT Rule CONSTANT Sym <- Swap")).isEmpty();
    assertThat(obstacles("who = A", "who # C", "INVARIANT Rule CONSTANT Sym <- Turn")).hasSize(1);
  }

  @Test
  void theLevelIsSymmetricIfTheStartIs() {
    String rule = "TLCGet(\"level\") < 4";
    assertThat(obstacles("who = Nil", rule, "INVARIANT Rule")).isEmpty();
    assertThat(obstacles("who = A", rule, "INVARIANT Rule")).hasSize(1);
    assertThat(obstacles("who = A", rule, "CONSTRAINT Rule")).isEmpty();
  }
}
