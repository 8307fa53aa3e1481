package fathom.tla.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ViewProofTest {
  private static final String PART =
      "VARIABLE v\nBump == v' = v + 1\nLow == v < 2\nCan == ENABLED Bump";
  private static final String CONFIG = "INIT Init NEXT Next VIEW View ";

  /** The view keeps x, and drops d. */
  private static List<String> obstacles(String start, String step, String more, String config) {
    String body =
        """
        VARIABLES x, d
        Init == x = 0 /\\ d = %s
        Put(var, val) == var' = val
        Both(A, B) == A /\\ B
        Call(Op(_), arg) == Op(arg)
        Hook == TRUE
        P == INSTANCE Part WITH v <- d
        RECURSIVE Swap(_, _, _)
        Swap(a, b, i) == IF i = 0 THEN a ELSE Swap(b, a, i - 1)
        Next == x' = (x + 1) %% 3 /\\ (%s)
        View == x
        %s
        """;
    return Proofs.obstacles(body.formatted(start, step, more), PART, config);
  }

  /** Each line is the first value of d, a semicolon, and what a step does with it. */
  private static void each(String lines, boolean isProved) {
    for (String line : lines.lines().toList()) {
      String[] parts = line.split(";", 2);
      List<String> found = obstacles(parts[0], parts[1], "", CONFIG);
      if (isProved) {
        assertThat(found).as(line).isEmpty();
      } else {
        assertThat(found).as(line).singleElement().asString().startsWith("VIEW View drops d, ");
      }
    }
  }

  @Test
  void provesBookkeepingThatCannotFail() {
    each(
        """
        0; d' = d + 1
        0; Both(Put(d, d + x), x < 2)
        0; P!Bump /\\ P!Can
        0; d' \\in 0..x
        0; d' = IF d < 5 THEN d + 1 ELSE d
        0; UNCHANGED d /\\ d' = d /\\ PrintT(d) /\\ Assert(x < 5, d)
        0; IF x = 0 THEN d' = Call(LAMBDA a : a + d, x) ELSE UNCHANGED <<d>>
        <<>>; d' = Append(d, <<1, 2>>[x]) \\o <<Len(d)>>
        {}; d' = d \\cup {[at |-> x, what |-> "step"]}
        [a |-> 0, b |-> "x"]; d' = [d EXCEPT !.a = @ + 1]
        [i \\in 0..2 |-> 0]; d' = [d EXCEPT ![x] = d[x] + 1]
        <<>>; d' = d @@ (x :> 1)
        """,
        true);
  }

  @Test
  void seesEveryReadOfWhatIsDropped() {
    each(
        """
        0; d' = d + 1 /\\ P!Low
        0; d' = d + 1 /\\ d' < 3
        0; d' = d + 1 /\\ Swap(x, d, 3) < 2
        0; d' = d + 1 /\\ Call(LAMBDA a : a > d, x)
        0; d' = d + 1 /\\ x' = d
        0; d' = d + 1 /\\ Assert(d < 3, "big")
        0; d' = d + 1 /\\ ENABLED (x' = d /\\ x' < 2)
        0; d' = d + 1 /\\ ENABLED <<d' = 1>>_d
        0; d' = x /\\ UNCHANGED d
        0; Both(d' = 1, P!Bump)
        0; \\A i \\in {1, d} : d' = i
        0; d' \\in d..2
        0; d' = x /\\ UNCHANGED (d % 2)
        0; IF d = 0 THEN d' = 1 ELSE FALSE
        0; d' = d + 1 /\\ SelectSeq(<<x>>, LAMBDA a : a < d) = <<>>
        """,
        false);
  }

  @Test
  void whatCanFailIsRead() {
    each(
        """
        2; d' = 4 \\div d - 1
        2; d' = d * d
        <<1, 2>>; d' = Tail(d)
        0; d' = d + 1 \\/ d' = "none"
        0; d' = IF d > 2 THEN <<1>>[x] ELSE d + 1
        0; d' = CASE d < 2 -> d + 1
        {}; d' = d \\cup {IF x = 0 THEN 1 ELSE "a"}
        <<1>>; d' = Append(d, d[x + 1])
        [a |-> 0]; d' = [b |-> 0] \\/ d' = [a |-> d.a]
        [a |-> 0]; d' = [d EXCEPT !.a = "s"] \\/ d' = [d EXCEPT !.a = @ + 1]
        <<>>; d' = Append(d, 1) \\/ d' = [d EXCEPT ![1] = <<1>>[x]]
        """,
        false);
  }

  @Test
  void everyKindOfRuleCounts() {
    String more =
        """
        Small == d < 5
        Grows == [][x' # x]_<<x, d>>
        Ends == <>(d = 3)
        Turns == []<>(x = 0)
        Fair == Init /\\ [][Next]_<<x, d>> /\\ WF_<<x, d>>(Next)
        FairOnX == Init /\\ [][Next]_<<x, d>> /\\ WF_x(x' = (x + 1) % 3)
        """;
    String step = "d' = d + 1 /\\ Hook";
    for (String config :
        List.of(
            CONFIG + "INVARIANT Small",
            CONFIG + "CONSTRAINT Small",
            CONFIG + "ACTION_CONSTRAINT Small",
            CONFIG + "CONSTANT Hook <- Small",
            CONFIG + "PROPERTY Grows",
            CONFIG + "PROPERTY Ends",
            "SPECIFICATION Fair VIEW View PROPERTY Turns")) {
      assertThat(obstacles("0", step, more, config)).as(config).hasSize(1);
    }
    assertThat(obstacles("0", step, more, "SPECIFICATION Fair VIEW View")).isEmpty();
    assertThat(obstacles("0", step, more, "SPECIFICATION FairOnX VIEW View PROPERTY Turns"))
        .isEmpty();
  }

  @Test
  void aFunctionOfAVariableDoesNotKeepIt() {
    String more = "Whole == [a |-> <<x, d>>]\nPart == <<x, d % 2>>";
    String step = "d < 3 /\\ d' = d + 1";
    assertThat(obstacles("0", step, more, "INIT Init NEXT Next VIEW Whole")).isEmpty();
    assertThat(obstacles("0", step, more, "INIT Init NEXT Next VIEW Part"))
        .containsExactly("VIEW Part drops d, which an action reads at M.tla:11.");
  }

  @Test
  void aViewMayDropAFieldCapACounterOrHideADeadValue() {
    String more =
        """
        Field == <<x, [d EXCEPT !.last = 0]>>
        Capped == <<x, d.tmp, IF d.n > 2 THEN 2 ELSE d.n>>
        TooLow == <<x, d.tmp, d.n > 0>>
        Live == <<x, d.n, IF x = 1 THEN d.tmp ELSE 0>>
        Late == <<x, d.n, IF x = 2 THEN d.tmp ELSE 0>>
        """;
    String start = "[n |-> 0, tmp |-> 0, last |-> 0]";
    String step =
        "(d.n < 2 \\/ x # 2) /\\ (x = 1 => d.tmp < 1) /\\ \\E v \\in 0..1 :"
            + " d' = [n |-> d.n + 1, tmp |-> IF x = 0 THEN v ELSE d.tmp, last |-> x]";
    for (String view : List.of("Field", "Capped", "Live")) {
      assertThat(obstacles(start, step, more, "INIT Init NEXT Next VIEW " + view))
          .as(view)
          .isEmpty();
    }
    assertThat(obstacles(start, step, more, "INIT Init NEXT Next VIEW TooLow"))
        .containsExactly("VIEW TooLow drops d.n, which an action reads at M.tla:11.");
    assertThat(obstacles(start, step, more, "INIT Init NEXT Next VIEW Late"))
        .containsExactly("VIEW Late drops d.tmp, which an action reads at M.tla:11.");
  }

  @Test
  void theLevelMayBeBoundedOrKept() {
    String more =
        """
        Cut == x < 5 /\\ TLCGet("level") <= 4
        Gap == TLCGet("level") # 4
        Timed == <<x, TLCGet("level")>>
        """;
    String step = "d' = d + 1";
    assertThat(obstacles("0", step, more, CONFIG + "CONSTRAINT Cut")).isEmpty();
    assertThat(obstacles("0", step, more, CONFIG + "CONSTRAINT Gap")).hasSize(1);
    assertThat(obstacles("0", step, more, CONFIG + "INVARIANT Cut")).hasSize(1);
    assertThat(obstacles("0", step, more, "INIT Init NEXT Next VIEW Timed INVARIANT Gap"))
        .isEmpty();
    assertThat(obstacles("0", step + " /\\ RandomElement({1, 2}) = 1", "", CONFIG)).hasSize(1);
  }

  /** Under the symmetry, the states with x = a and x = b are merged, and only one of them fails. */
  @Test
  void aSymmetryCanMoveTheDomainOfWhatIsDropped() {
    String body =
        """
        CONSTANTS Node, Some
        VARIABLES x, d
        Init == x \\in Node /\\ d = [n \\in Some |-> 0]
        Next == x' = x /\\ d' = [d EXCEPT ![x] = d[x] + 1]
        View == x
        Sym == Permutations(Node)
        """;
    String config = CONFIG + "SYMMETRY Sym CONSTANTS Node = {a, b} Some = ";
    assertThat(Proofs.obstacles(body, PART, config + "{a, b}")).isEmpty();
    assertThat(Proofs.obstacles(body, PART, config + "{a}")).hasSize(1);
  }

  /** Inlining would make 2^60 copies of the first definition. */
  @Test
  void aLongChainOfDefinitionsIsProved() {
    StringBuilder body = new StringBuilder("VARIABLES x, d\nF0(a) == a + 1\n");
    for (int i = 1; i <= 60; i++) {
      body.append(
          "F%d(a) == 1 + IF x = 0 THEN F%d(a + 1) ELSE F%d(a + x)\n".formatted(i, i - 1, i - 1));
    }
    body.append("Init == x = 0 /\\ d = 0\nNext == x' = x /\\ d' = F60(d)\nView == x");
    assertThat(Proofs.obstacles(body.toString(), PART, CONFIG)).isEmpty();
  }
}
