package fathom.tla.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Model;
import fathom.model.Trace;
import fathom.model.input.CheckRequests;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code --reduce} finds in ordinary specs, what it leaves, and how it says so. */
class ReductionFinderTest {
  private static final Path TABLE = Path.of("src/test/resources/reductions/expected.tsv");
  private static final String CONFIG = "INIT Init NEXT Next ";
  private static final String PART = "VARIABLE v\nBump == v' = v + 1";

  private static Model reduced(String body, String config) {
    return Proofs.compile(body, PART, config, CheckRequests.NONE.reducing(true));
  }

  /** Returns the sentences of what is merged, without their reasons. */
  private static List<String> merged(Model model) {
    return model.description().merging().merged().stream()
        .map(sentence -> sentence.replaceAll(", as [^:]*", ""))
        .toList();
  }

  /** A spec in which x is needed, and d starts and goes on as given. */
  private static Model beside(String start, String step, String more, String config) {
    String body =
        """
        VARIABLES x, d
        P == INSTANCE Part WITH v <- d
        Max(S) == CHOOSE a \\in S : \\A b \\in S : a >= b
        Init == x = 0 /\\ d = %s
        Next == x * x < 81 /\\ x' = x + 1 /\\ (%s)
        %s
        """;
    return reduced(body.formatted(start, step, more), config);
  }

  static List<String> rows() throws IOException {
    return Files.readAllLines(TABLE).stream().skip(1).toList();
  }

  @ParameterizedTest
  @MethodSource("rows")
  void mergesWhatTheTableAsksAndFallsIntoNoTrap(String line) throws IOException {
    String[] row = line.split("\t");
    String text = Files.readString(TABLE.resolveSibling(row[0]));
    String body = text.replaceAll("(?m)^(----|====|EXTENDS).*$", "");
    Model model = reduced(body, Files.readString(TABLE.resolveSibling(row[1])));
    PlainSearch.Result result = PlainSearch.check(model, 1 << 22);

    assertThat(result.exitCode()).isEqualTo(Integer.parseInt(row[2]));
    if (!row[3].equals("-")) {
      assertThat(result.distinct()).isLessThanOrEqualTo(Long.parseLong(row[3].substring(2)));
    }
    if (!row[4].equals("-")) {
      assertThat(result.trace()).hasSize(Integer.parseInt(row[4]));
    }
  }

  /** Each line is the first value of d, what a step does with it, and what is merged. */
  @Test
  void seesThroughOrdinaryStyle() {
    String lines =
        """
        0; P!Bump; Dropped: d.
        0; d' = Max({d, x'}); Dropped: d.
        <<>>; d' = IF x \\in DOMAIN d THEN [d EXCEPT ![x] = d[x] + 1] ELSE (x :> 1) @@ d; Dropped: d.
        <<>>; d' = IF Len(d) > 2 THEN Tail(d) ELSE Append(d, x); Dropped: d.
        <<>>; d' = Append(d, x) /\\ d' \\in Seq(Nat); Dropped: d.
        <<>>; d' = Append(d, x) /\\ Len(d) < 4; Capped: the length of d at 4. Dropped: d[*].
        0; d' = d + 2 /\\ d + 1 <= 7; Capped: d at 7.
        [a |-> 0, b |-> 0]; d' = [a |-> d.a + 1, b |-> d.a] /\\ d.b # 2; Capped: d[i] at 3.
        {}; d' = d \\cup {[at |-> x, n |-> x % 2]} /\\ \\A e \\in d : e.n < x; Dropped: d{*}.at.
        0; d' = d - 1 /\\ d > -5;
        0; d' = d + d + 1;
        0; d' = d + 2 * x; Dropped: d.
        0; d' = d + x * 60000 * 10000;
        2147483640; d' = d + 1;
        0; d' = d + 1 /\\ PrintT(d);
        0; d' = d + 1 /\\ TLCGet("level") # 3;
        """;
    for (String line : lines.lines().toList()) {
      String[] parts = line.split(";", 3);
      assertThat(String.join(" ", merged(beside(parts[0], parts[1], "", CONFIG))))
          .as(line)
          .isEqualTo(parts[2].strip());
    }
  }

  @Test
  void aSubscriptIsReadUnlessTheActionAllowsStuttering() {
    String more = "Grows == [][x' >= x]_<<x, d>>\nMoves == [][x' > x]_<<x, d>>";
    assertThat(merged(beside("0", "P!Bump", more, CONFIG + "PROPERTY Grows")))
        .containsExactly("Dropped: d.");
    assertThat(merged(beside("0", "P!Bump", more, CONFIG + "PROPERTY Moves"))).isEmpty();
  }

  @Test
  void aValueThatCannotBeStoredFailsThoughItIsDropped() {
    Model model = beside("{}", "d' = IF x = 2 THEN Nat ELSE {x}", "", CONFIG);

    assertThat(merged(model)).containsExactly("Dropped: d.");
    assertThat(PlainSearch.check(model, 1 << 22).problem()).isNotNull();
  }

  @Test
  void eachDisjunctOfAGuardIsEvaluatedThoughAnEarlierOneHolds() {
    String either = "(x >= 0 \\/ 6 \\div d > 0)";
    for (String guard :
        List.of(
            either,
            "d = 0 \\/ 6 \\div d \\in Int",
            "\\A i \\in {1, 2} : i > 0 => " + either,
            "LET G == " + either + " IN G = TRUE /\\ G",
            "LET Both(c) == c /\\ x >= 0 IN Both" + either,
            "LET RECURSIVE F(_) F(n) == IF n = 0 THEN " + either + " ELSE F(n - 1) IN F(2)")) {
      Model model = beside("2", "(" + guard + ") /\\ d' = d - 1", "", CONFIG);
      PlainSearch.Result result = PlainSearch.check(model, 1 << 22);

      assertThat(result.problem()).as(guard).asString().contains("division by zero");
      assertThat(result.trace()).as(guard).hasSize(3);
    }
    String tested = "(IF " + either + " THEN TRUE ELSE FALSE) /\\ d' = d - 1";
    assertThat(merged(beside("2", tested, "", CONFIG))).containsExactly("Dropped: d.");
  }

  /** Each line is the value of f at one process, its value at the other, and a guard. */
  @Test
  void noSymmetryIsTakenIfTheOrderOfValuesDecidesAnError() {
    String body =
        """
        VARIABLE f
        P == {"p", "q"}
        RECURSIVE All(_)
        All(S) == IF S = {} THEN TRUE
                  ELSE LET p == CHOOSE q \\in S : TRUE IN 1 \\div f[p] = 9 /\\ All(S \\ {p})
        Init == \\E q \\in P : f = [p \\in P |-> IF p = q THEN %s ELSE %s]
        Next == (%s) /\\ f' = f
        """;
    String lines =
        """
        1; "a"; f = [p \\in P |-> 2]
        1; "a"; f \\in [P -> {2}]
        0; 2; P \\subseteq {p \\in P \\cup STRING : 1 \\div f[p] = 9}
        0; 2; All(P)
        """;
    for (String line : lines.lines().toList()) {
      Model model =
          reduced(body.formatted((Object[]) line.split(";")), CONFIG + "CHECK_DEADLOCK FALSE");

      assertThat(merged(model)).as(line).noneMatch(it -> it.startsWith("Interchangeable"));
      assertThat(PlainSearch.check(model, 1 << 22).problem()).as(line).isNotNull();
    }
  }

  private static final String LOCALS =
      """
      VARIABLES pc, seen, from, cell, log
      Proc == {"p", "q", "r"}
      vars == <<pc, seen, from, cell, log>>
      Init == /\\ pc = [p \\in Proc |-> "read"] /\\ seen = [p \\in Proc |-> 0]
              /\\ from = [p \\in Proc |-> p] /\\ cell = 0 /\\ log = <<>>
      Read(p) == /\\ pc[p] = "read" /\\ pc' = [pc EXCEPT ![p] = "write"] /\\ UNCHANGED <<cell, log>>
                 /\\ seen' = [seen EXCEPT ![p] = cell] /\\ \\E q \\in Proc : from' = [from EXCEPT ![p] = q]
      Write(p) == /\\ pc[p] = "write" /\\ pc' = [pc EXCEPT ![p] = "read"] /\\ UNCHANGED <<seen, from>>
                  /\\ cell' = (seen[p] + IF from[p] = p THEN 1 ELSE 0) % 4 /\\ log' = Append(log, p)
      Next == \\E p \\in Proc : Read(p) \\/ Write(p)
      Low == cell < 3
      """;

  @Test
  void resetsLocalsUnderASymmetryAndShowsThemInTheTrace() {
    Model model = reduced(LOCALS, CONFIG + "INVARIANT Low");
    List<Trace.Step> trace = PlainSearch.check(model, 1 << 22).trace();

    assertThat(merged(model))
        .containsExactlyInAnyOrder(
            "Interchangeable: \"p\", \"q\", \"r\".",
            "Reset while pc[i] is \"read\": seen[i], from[i].",
            "Dropped: log.");
    assertThat(trace).hasSize(7);
    assertThat(trace.toString())
        .doesNotContain("dead")
        .containsPattern("<<\"\\w\", \"\\w\", \"\\w\">>");
  }

  @Test
  void aPlainCheckSeesTheGain() {
    var plain = Proofs.parse(LOCALS, PART, CONFIG + "INVARIANT Low", CheckRequests.NONE);
    var tight =
        Proofs.parse(
            "VARIABLE x\nInit == x = 0\nNext == x' = 1 - x /\\ x % 3 < 2",
            PART, CONFIG, CheckRequests.NONE);

    assertThat(TlaModels.gainOfReducing(plain)).startsWith("the names \"p\", \"q\", \"r\", ");
    assertThat(TlaModels.gainOfReducing(tight)).isNull();
  }

  @Test
  void stringsAreNotInterchangeableIfAnythingTellsThemApart() {
    for (String rule :
        List.of(
            "pc.p = \"read\"",
            "\\A p \\in Proc : Len(p \\o \"x\") = 2 \\/ cell > 0",
            "pc[\"\" \\o ToString(cell)] = \"read\"",
            "(CHOOSE p \\in Proc : pc[p] = \"read\") \\in DOMAIN pc",
            "\\E p \\in Proc : pc[p] = \"read\" \\/ 1 \\div seen[p] = 1")) {
      List<String> merged = merged(reduced(LOCALS + "Rule == " + rule, CONFIG + "INVARIANT Rule"));
      assertThat(merged).as(rule).noneMatch(it -> it.matches("Interchangeable.*\"p\".*"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FlattenSeq(<<x, y>>) # \"/a/2/a/1\"",
        "FlattenSeq(<<x, y>>) # \"/a/1/c/1\"",
        "LongestCommonPrefix({x, y}) # \"/a/\"",
        "FoldLeft(\\o, \"\", <<x, y>>) # \"/a/2/a/1\""
      })
  void stringsAreNotInterchangeableIfALibraryLooksInsideThem(String rule) {
    String body =
        """
        INSTANCE SequencesExt
        VARIABLES x, y
        Paths == {"/b/1", "/a/1", "/a/2", "/c/1"}
        Init == x \\in Paths /\\ y = x
        Next == x' \\in Paths /\\ y' \\in Paths
        Rule ==
        """;
    Model model = reduced(body + rule, CONFIG + "INVARIANT Rule");
    assertThat(merged(model)).isEmpty();
    assertThat(PlainSearch.check(model, 1 << 22).trace()).hasSize(2);
  }

  @Test
  void aQuantifierMayChainItsAssignments() {
    String body =
        """
        VARIABLES w, x, y, z
        Init == w = 0 /\\ x = 0 /\\ y = 0 /\\ z = 0
        Next == /\\ w' = (w + 1) % 4
                /\\ \\A i \\in 1..3 : CASE i = 1 -> x' = w [] i = 3 -> y' = x' [] i = 2 -> z' = y'
        Inv == z # 2
        View == z
        """;
    String config = CONFIG + "INVARIANT Inv";
    assertThat(Proofs.obstacles(body, PART, config + " VIEW View")).isNotEmpty();
    assertThat(PlainSearch.check(reduced(body, config), 1 << 22).trace()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Cardinality({f, g}) > 0",
        "Cardinality({f} \\cup {g}) > 0",
        "Contains(<<f>>, g) \\/ TRUE"
      })
  void noSymmetryHidesAFailedComparison(String rule) {
    String body =
        """
        INSTANCE SequencesExt
        CONSTANT P
        VARIABLES f, g
        Init == f = [i \\in P |-> 0] /\\ g = f
        Next == \\E i \\in P : f' = [j \\in P |-> IF j = i THEN 1 ELSE "a"] /\\ g' = [j \\in P |-> 2]
        Rule ==
        """;
    Model model = reduced(body + rule, CONFIG + "INVARIANT Rule CONSTANT P = {p, q}");
    assertThat(merged(model)).noneMatch(it -> it.startsWith("Interchangeable"));
    assertThat(PlainSearch.check(model, 1 << 22).exitCode()).isEqualTo(76);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\A i \\in 1..3 : (i = 3 => x' = a) /\\ (i = 2 => x' > 2)",
        "\\A i, j \\in 1..2 : (i < j => x' = a) /\\ (i > j => x' > 2)",
        "P!Can /\\ x' = x"
      })
  void aNextValueIsReadThoughItsAssignmentStandsLater(String guard) {
    String part = "VARIABLE v\nCan == ENABLED (v' = <<3, 0>> /\\ UNCHANGED v)";
    String body =
        """
        VARIABLES a, x, bad
        P == INSTANCE Part WITH v <- <<a, x>>
        Init == a = 0 /\\ x = 0 /\\ bad = FALSE
        Next == \\/ a' = (a + 1) %% 4 /\\ UNCHANGED <<x, bad>>
                \\/ (%s) /\\ bad' = TRUE /\\ UNCHANGED a
        Inv == ~bad
        View == <<bad, a \\div 10>>
        """
            .formatted(guard);
    String config = CONFIG + "INVARIANT Inv";
    assertThat(Proofs.obstacles(body, part, config + " VIEW View")).isNotEmpty();
    Model model = Proofs.compile(body, part, config, CheckRequests.NONE.reducing(true));
    assertThat(PlainSearch.check(model, 1 << 22).trace()).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ENABLED (o' \\in P /\\ Assert(f[o'] # 2, 0) /\\ f' = f) /\\ UNCHANGED <<f, o>>",
        "ENABLED ((\\E p \\in P : o' = p) /\\ Assert(f[o'] # 2, 0) /\\ f' = f) /\\ UNCHANGED <<f, o>>",
        "o' = o /\\ (f[o] > 0 => f' = f) /\\ \\E p \\in P : f' = f /\\ Assert(f[p] # 2, 0)"
      })
  void noSymmetryHidesAnAssertionBehindAChoiceThatStopsEarly(String step) {
    String body =
        """
        CONSTANT P
        VARIABLES f, o
        Sym == Permutations(P)
        Init == f = [p \\in P |-> 0] /\\ o \\in P
        Next == \\/ f[o] = 0 /\\ o' \\in P /\\ f' = [q \\in P |-> IF q = o' THEN 1 ELSE 2]
                \\/ %s
        """
            .formatted(step);
    String config = CONFIG + "CONSTANT P = {p1, p2}";
    assertThat(Proofs.obstacles(body, PART, config + " SYMMETRY Sym")).isNotEmpty();
    assertThat(PlainSearch.check(reduced(body, config), 1 << 22).exitCode()).isEqualTo(14);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x' \\in msgs", "\\E m \\in msgs : x' = [val |-> m.val]"})
  void aFieldThatOrdersTheChoicesOfAnEnabledIsKept(String choice) {
    String body =
        """
        VARIABLES msgs, x
        Init == msgs = {[stamp |-> 2, val |-> 1], [stamp |-> 1, val |-> 2]} /\\ x = 0
        Next == UNCHANGED <<msgs, x>>
        Inv == ENABLED ((%s) /\\ Assert(x'.val # 2, 0))
        """
            .formatted(choice);
    assertThat(merged(reduced(body, CONFIG + "INVARIANT Inv")))
        .noneMatch(it -> it.contains("msgs"));
  }

  @Test
  void aViewThatIsKeptIsNotTakenOfAStateThatItFailsOn() {
    String body =
        """
        VARIABLES x, log
        Init == x = 0 /\\ log = <<0>>
        Next == x' = 1 - x /\\ log' = Append(log, x) /\\ PrintT(x)
        View == <<x, log[Len(log)]>>
        """;
    assertThat(PlainSearch.check(reduced(body, CONFIG + "VIEW View"), 1 << 22).exitCode()).isZero();
  }

  @Test
  void aViewThatHoldsTheDepthStaysIfOnlyATemporalPropertyReadsThat() {
    String body =
        """
        VARIABLE x
        Flip == x' = 1 - x
        Init == x = 0
        Next == Flip \\cdot Flip \\cdot Flip
        View == <<x, IF TLCGet("level") > 5 THEN 5 ELSE TLCGet("level")>>
        Live == [](x = 1 /\\ TLCGet("level") > 3 => <>(x = 0))
        """;
    Model model = reduced(body, CONFIG + "VIEW View PROPERTY Live");
    assertThat(model.description().reductions()).containsExactly("VIEW View");
  }

  @Test
  void namesWhatStandsInTheWay() {
    assertThat(beside("<<1>>", "d' = Tail(d)", "", CONFIG).description().merging().kept())
        .contains("d is kept: an error or a printed value at M.tla:6 may depend on it.");
    assertThat(beside("0", "P!Bump /\\ d % 7 < 6", "", CONFIG).description().merging().kept())
        .contains("d is not capped: M.tla:6 does more with it than compare it with a constant.");
  }

  @Test
  void aViewThatIsNotProvedGivesWay() {
    Model model = beside("0", "P!Bump /\\ d < 3", "View == x", CONFIG + "VIEW View");

    assertThat(model.proveReductions()).isEmpty();
    assertThat(model.description().merging().kept())
        .contains("VIEW View drops d, which an action reads at M.tla:6. It is not used.");
    assertThat(PlainSearch.check(model, 1 << 22).trace()).hasSize(4);
  }

  @Test
  void underLivenessWhatFairnessMentionsIsKeptAndALassoClosesOnWholeStates() {
    String body =
        """
        VARIABLES x, d
        Init == x = 0 /\\ d = 0
        Turn == x' = 1 - x
        Next == Turn /\\ d' = (d + 1) % 4
        OnX == Init /\\ [][Next]_<<x, d>> /\\ WF_x(Turn)
        OnAll == Init /\\ [][Next]_<<x, d>> /\\ WF_<<x, d>>(Next)
        Rests == <>[](x = 0)
        """;
    Model onX = reduced(body, "SPECIFICATION OnX PROPERTY Rests");
    Model onAll = reduced(body, "SPECIFICATION OnAll PROPERTY Rests");

    assertThat(merged(onX)).containsExactly("Dropped: d.");
    assertThat(PlainSearch.check(onX, 1 << 22).trace()).hasSize(4);
    assertThat(merged(onAll)).isEmpty();
    assertThat(onAll.description().merging().kept())
        .anyMatch(it -> it.startsWith("d is kept: fairness"));
  }

  @Test
  void theDigestTellsANormalFormFromAnother() {
    String digest = reduced(LOCALS, CONFIG + "INVARIANT Low").description().digest();

    assertThat(reduced(LOCALS, CONFIG + "INVARIANT Low").description().digest()).isEqualTo(digest);
    assertThat(
            Proofs.compile(LOCALS, PART, CONFIG + "INVARIANT Low", CheckRequests.NONE)
                .description()
                .digest())
        .isNotEqualTo(digest);
  }
}
