package fathom.tla.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.input.CheckRequests;
import fathom.tla.PlainSearch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Specs that fail in a way which is easy to overlook, and must still fail when reduced. */
class HiddenFailuresTest {
  private static final String CONFIG = "INIT Init NEXT Next CONSTANT Nil = Nil ";
  private static final String PART = "VARIABLE v\nvars == <<v>>";
  private static final int VIOLATION = 12;
  private static final int ASSERTION = 14;
  private static final int ERROR = 75;

  /** Only the formula reads a, which must be 3 for the formula to fail. */
  private static final String COUNTING =
      """
      CONSTANT Nil
      VARIABLES a, x, h
      Id(e) == e
      I(p) == INSTANCE Part WITH v <- x
      Init == a = 0 /\\ x = 0 /\\ h = FALSE
      Next == a' = (a + 1) %% 4 /\\ x' = x /\\ h' = (a = 3 /\\ (%s))
      View == x
      """;

  private static PlainSearch.Result check(
      String body, String part, String config, boolean reduces) {
    return PlainSearch.check(
        Proofs.compile(body, part, config, CheckRequests.NONE.reducing(reduces)), 1 << 22);
  }

  private static void assertEnds(String body, String part, String config, int exit, int states) {
    for (boolean reduces : new boolean[] {false, true}) {
      PlainSearch.Result result = check(body, part, config, reduces);
      assertThat(result.exitCode()).as("reduces: " + reduces).isEqualTo(exit);
      assertThat(result.trace()).as("reduces: " + reduces).hasSize(states);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ENABLED (UNCHANGED Id(x))",
        "ENABLED (UNCHANGED I(1)!vars)",
        "ENABLED (UNCHANGED (LET t == <<x>> IN t))",
        "ENABLED (Id(x)' = 1)",
        "ENABLED (Id(x') = 1)",
        "Nil \\in SUBSET {1, 2}",
        "<<Nil, 1>> \\in (SUBSET {1}) \\X {1}",
        "{Nil} \\subseteq SUBSET {1}",
        "{Nil} \\cap SUBSET {1} = {}",
        "(SUBSET {1}) \\cap {Nil} = {}",
        "{Nil} \\ SUBSET {1} = {}",
        "(Nil :> 1) \\in [f : {1}] \\cup [g : {1}]"
      })
  void whatDecidesAnErrorIsKept(String formula) {
    String body = COUNTING.formatted(formula);

    assertEnds(body, PART, CONFIG, ERROR, 4);
    assertThat(Proofs.obstacles(body, PART, CONFIG + "VIEW View")).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ENABLED (UNCHANGED (LET t == x IN t))",
        "LET t == <<x>> IN ENABLED (UNCHANGED t)",
        "{1} \\in SUBSET {1, 2}",
        "Nil \\in [f : {1}]"
      })
  void whatCannotFailIsStillDropped(String formula) {
    PlainSearch.Result result = check(COUNTING.formatted(formula), PART, CONFIG, true);

    assertThat(result.exitCode()).isZero();
    assertThat(result.distinct()).isOne();
  }

  @Test
  void aPartIsNotResetToAModelValueThatFailsAsASubset() {
    String body =
        """
        CONSTANT Nil
        VARIABLES pc, x, log
        Init == pc = "a" /\\ x = Nil /\\ log = FALSE
        Next == \\/ pc = "a" /\\ pc' = "b" /\\ x' = {1} /\\ log' = log
                \\/ pc = "b" /\\ pc' = "a" /\\ log' = (x \\in SUBSET {1, 2}) /\\ x' = Nil
        """;
    assertEnds(body, PART, CONFIG, 0, 0);
  }

  @Test
  void aConstantIsAnotherFormulaAsAGuard() {
    String body =
        """
        CONSTANT Nil
        VARIABLES a, h
        Init == a = 0 /\\ h = 0
        Next == LET c == TRUE \\/ Head(<<>>) IN
                \\/ h' = (IF c THEN 1 ELSE 0) /\\ a' = (a + 1) % 4
                \\/ a = 3 /\\ c /\\ FALSE /\\ UNCHANGED <<a, h>>
        """;
    assertEnds(body, PART, CONFIG, ERROR, 4);
  }

  @Test
  void aRecordWhoseTagIsReplacedMayLackTheFieldsOfThatTag() {
    String body =
        """
        CONSTANT Nil
        VARIABLES msg, flag, log
        Msgs == {[type |-> "put", val |-> 1], [type |-> "get"]}
        Val(m) == IF m.type = "put" THEN m.val ELSE 0
        Init == msg = [type |-> "get"] /\\ flag = 0 /\\ log = 0
        Next == \\/ \\E m, n \\in Msgs : msg' = [m EXCEPT !.type = n.type] /\\ UNCHANGED <<flag, log>>
                \\/ flag' = 1 - flag /\\ UNCHANGED <<msg, log>>
                \\/ log' = (IF flag = 1 THEN Val(msg) ELSE 0) /\\ UNCHANGED <<msg, flag>>
        View == msg
        """;
    assertEnds(body, PART, CONFIG, ERROR, 3);
    assertThat(Proofs.obstacles(body, PART, CONFIG + "VIEW View")).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cur' \\in msgs", "\\E m \\in msgs : cur' = m"})
  void aFieldThatOrdersTheChoicesBeforeTwoFailuresIsKept(String choice) {
    String body =
        """
        CONSTANT Nil
        VARIABLES msgs, cur
        Init == msgs = {[a |-> 1, k |-> 2], [a |-> 2, k |-> 1]} /\\ cur = [a |-> 0, k |-> 0]
        Next == (%s) /\\ Assert(cur'.k = 1, 0) /\\ Head(<<>>) /\\ UNCHANGED msgs
        """;
    assertEnds(body.formatted(choice), PART, CONFIG, ASSERTION, 1);
  }

  /** Each guard fails for some processes, or for some of their orders. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Allowed[who]",
        "IF SelfIsNotFirst[who] THEN TRUE ELSE TRUE",
        "Ready # {}",
        "(\\E e \\in Ready : TRUE) = TRUE",
        "~(\\A e \\in Ready : FALSE)",
        "~(Ready \\subseteq {})",
        "~(P \\X P \\subseteq {e \\in P \\X P : IsUp(e[1]) /\\ FALSE})",
        "1 \\in UNION {{i \\in Nat : IsUp(p)} : p \\in P}",
        "{} \\in UNION {{s \\in SUBSET {1} : IsUp(p)} : p \\in P}"
      })
  void noSymmetryHidesAnAssertionInAValueThatIsComputedInPart(String guard) {
    String body =
        """
        CONSTANTS Nil, P, Boss
        VARIABLE who
        Sym == Permutations(P)
        IsUp(p) == Assert(p = who, "down")
        Ready == {e \\in P \\X P : IsUp(e[1])}
        Allowed[p \\in P] == Assert(p # Boss, "boss")
        SelfIsNotFirst[p \\in P] == \\E q \\in P : IF q = p THEN Assert(FALSE, "self") ELSE TRUE
        Init == who \\in P
        Next == (%s) /\\ UNCHANGED who
        """
            .formatted(guard);
    String config = CONFIG + "CONSTANTS P = {p1, p2, p3} Boss = p3";

    assertEnds(body, PART, config, ASSERTION, 1);
    assertThat(Proofs.obstacles(body, PART, config + " SYMMETRY Sym")).isNotEmpty();
  }

  @Test
  void aFilterOverTheStateTestsEveryElementAndSoKeepsASymmetry() {
    String body =
        """
        CONSTANTS Nil, P
        VARIABLE msgs
        Sym == Permutations(P)
        Init == msgs = {}
        Sound == {m \\in msgs : Assert(m.n < 2, "high")}
        Next == \\E p \\in P : msgs' = Sound \\cup {[to |-> p, n |-> Cardinality(msgs)]}
        """;
    assertThat(Proofs.obstacles(body, PART, CONFIG + "CONSTANT P = {p1, p2} SYMMETRY Sym"))
        .isEmpty();
  }

  @Test
  void anOperatorThatReplacesAConstantOfAnInstanceMayAssign() {
    String part =
        """
        CONSTANT Set(_, _)
        VARIABLE v
        Start == Set(v, 1)
        Step == v < 3 /\\ Set(v', v + 1)
        """;
    String body =
        """
        CONSTANT Nil
        VARIABLES x, y
        Eq(a, b) == a = b
        I(G(_, _)) == INSTANCE Part WITH Set <- G, v <- x
        Init == y = 0 /\\ (x = 0 \\/ %s)
        Next == (y' = 1 - y /\\ UNCHANGED x) \\/ (%s /\\ UNCHANGED y)
        Inv == x = 0 \\/ y = 0
        View == y
        """;
    String config = CONFIG + "INVARIANT Inv";
    String inInit = body.formatted("I(Eq)!Start", "FALSE");
    String inStep = body.formatted("FALSE", "I(Eq)!Step");

    assertEnds(inInit, part, config, VIOLATION, 2);
    assertEnds(inStep, part, config, VIOLATION, 3);
    assertThat(Proofs.obstacles(inInit, part, config + " VIEW View")).isNotEmpty();
    assertThat(Proofs.obstacles(inStep, part, config + " VIEW View")).isNotEmpty();
  }
}
