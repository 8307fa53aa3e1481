package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Trace;
import fathom.model.input.Sources;
import fathom.tla.parse.FrontEnd;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a trace says of its steps and of its end. */
class StoryTest {
  private static final String COUNTERS =
      """
      VARIABLES x, y, z, log
      Init == x = 0 /\\ y = 0 /\\ z = 0 /\\ log = 0
      Log == log' = log + 1
      Bump(n) == x' = x + n
      """;

  @Test
  void aGuardedNextIsNotTheAction() {
    Trace trace =
        trace(
            COUNTERS
                + """
                Start == x' = 1 /\\ UNCHANGED <<y, z>>
                (* Moves y on,
                   by k. *)
                Move(k) == y' = y + k /\\ UNCHANGED <<x, z>>
                \\* Never possible.
                Stay == x = 9 /\\ UNCHANGED <<x, y, z>>
                Next == \\/ log = 0 /\\ Start /\\ Log
                        \\/ log > 0 /\\ (Stay \\/ \\E k \\in {x + 1} : Move(k)) /\\ Log
                Inv == y < 3
                """);
    assertThat(trace.steps())
        .map(Trace.Step::call)
        .containsExactly("Init", "Start", "Move(2)", "Move(2)");
    assertThat(trace.steps())
        .map(Trace.Step::action)
        .containsExactly("Init", "Next", "Next", "Next");
    Trace.Move move = trace.steps().get(2).move();
    assertThat(move.comment()).isEqualTo("Moves y on, by k.");
    assertThat(move.place()).hasToString("M.tla:10:1");
    assertThat(trace.steps().get(1).move().comment()).isEmpty();
  }

  @Test
  void aHelperIsNotTheAction() {
    Trace trace =
        trace(
            COUNTERS
                + """
                First == x = 0 /\\ (Bump(1) \\/ Bump(-1)) /\\ UNCHANGED <<y, z, log>>
                Second == \\/ x = 1 /\\ Bump(1) /\\ UNCHANGED <<y, z, log>>
                          \\/ x = 9 /\\ UNCHANGED <<x, y, z, log>>
                Shift(n) == Bump(n) /\\ UNCHANGED <<y, z, log>>
                Third == x = 2 /\\ Shift(1)
                Next == First \\/ Second \\/ Third
                Inv == x < 3
                """);
    assertThat(trace.steps())
        .map(Trace.Step::call)
        .containsExactly("Init", "First", "Second", "Third");
  }

  @Test
  void anArgumentWithoutAValueDoesNoHarm() {
    Trace trace =
        trace(
            """
            VARIABLE x
            Init == x = 0
            RECURSIVE Add(_)
            Add(n) == IF n = 0 THEN x' = x + 1 ELSE Add(n - 1)
            Do(unused, Op(_)) == x = 0 /\\ x' = Op(x)
            Next == Do(1 \\div x, LAMBDA v : v + 1) \\/ (x > 0 /\\ Add(x))
            Inv == x < 2
            """);
    assertThat(trace.steps()).map(Trace.Step::call).containsExactly("Init", "Do(_, _)", "Add(1)");
  }

  @Test
  void aStepSaysWhatItChoseAndOnlyThat() {
    Trace trace =
        trace(
            """
            VARIABLE x
            Init == x = 0
            Inside == \\E k \\in {5}, <<a, b>> \\in {<<1, 2>>} : x = 0 /\\ x' = k + a - b - 3
            Passed(i) == x = 1 /\\ \\E j \\in {x + 6} : x' = 2 + j - i
            Part(n) == x = 2 /\\ x' = n
            Plain == x = 3 /\\ x' = 4
            Next == \\/ Inside
                    \\/ \\E i \\in {7} : Passed(i)
                    \\/ \\E r \\in {[n |-> x + 1]} : Part(r.n) \\/ Plain
            Inv == x < 4
            """);
    assertThat(trace.steps())
        .map(
            step ->
                step.call()
                    + step.choices().stream().map(it -> it.text() + "=" + it.value()).toList())
        .containsExactly(
            "Init[]", "Inside[k=5, a=1, b=2]", "Passed(7)[j=7]", "Part(3)[r=[n |-> 3]]", "Plain[]");
  }

  @Test
  void anErrorsChainHasTheArgumentsOfEachCall() {
    String sum =
        """
        VARIABLE x
        RECURSIVE Sum(_, _)
        Sum(n, unused) == IF n = 0 THEN <<1>>[x] ELSE n + Sum(n - 1, unused)
        Init == x = 1
        """;
    assertThat(
            chain(
                sum
                    + """
                    Fits(k) == k > 0 /\\ (Sum(k, 1 \\div 0) > 0 \\/ k = 9)
                    Go(i) == \\E k \\in {i + x - 7} : Fits(k) /\\ x' = x + 1
                    Next == \\E i \\in {7} : Go(i)
                    Inv == TRUE
                    """))
        .containsExactly("Sum(0, _)", "Sum(1, _)", "Sum(2, _)", "Fits(2)", "Go(7)", "Next");
    assertThat(
            chain(sum + "Next == x' = 2\nOk(v) == Sum(0, v) = 1\nInv == \\A v \\in {3} : Ok(v)\n"))
        .containsExactly("Sum(0, 3)", "Ok(3)", "Inv");
    assertThat(
            chain("VARIABLE x\nAt(i) == <<>>[i]\nInit == x = At(4)\nNext == x' = x\nInv == TRUE\n"))
        .containsExactly("At(4)", "Init");
    assertThat(
            chain(sum + "Next == x' = x\nInv == TRUE\nHalf(n) == n \\div 0\nASSUME Half(8) = 4\n"))
        .startsWith("Half(8)");
  }

  private static List<String> chain(String body) {
    return trace(body).problem().details().stream()
        .skip(1)
        .map(line -> line.replaceFirst("^in ", "").replaceFirst(", M\\.tla.*", ""))
        .toList();
  }

  @Test
  void onlyTheChangedPathsAreListed() {
    Trace trace =
        trace(
            """
            VARIABLES r, queue, set, f
            Long(n) == [number |-> n, text |-> "twenty characters .."]
            Init == /\\ r = [a |-> <<1, 2>>, b |-> 0] /\\ queue = <<Long(1), Long(2), Long(3)>>
                    /\\ set = {Long(1)} /\\ f = (5 :> Long(1))
            Next == /\\ r' = [r EXCEPT !.a[2] = 7] /\\ queue' = Tail(Tail(queue)) \\o <<Long(4)>>
                    /\\ set' = set \\cup {Long(2)} /\\ f' = f @@ (6 :> 1)
            Inv == r.a[2] = 2
            """);
    assertThat(trace.steps().get(1).changes())
        .map(
            c ->
                (c.path() + " " + c.kind() + " " + c.before() + ">" + c.after())
                    .replaceAll(", text[^]]*", ""))
        .containsExactly(
            "r.a[2] SET 2>7",
            "queue LOSES [number |-> 1]>",
            "queue LOSES [number |-> 2]>",
            "queue GAINS >[number |-> 4]",
            "set GAINS >[number |-> 2]",
            "f[6] SET >1");
  }

  @Test
  void theEndNamesTheFalsePartAndItsWitnesses() {
    Trace trace =
        trace(
            """
            VARIABLE held
            Init == held = <<0, 0, 0>>
            Next == \\E i \\in 2..3 : held' = [held EXCEPT ![i] = 1]
            Holds(i) == held[i] = 1
            Inv == /\\ Len(held) = 3
                   /\\ \\A i \\in 1..3 : \\A j \\in (i + 1)..3 : ~(Holds(i) /\\ Holds(j))
            """);
    assertThat(outline(trace))
        .containsExactly(
            "Inv false",
            " i=2",
            "  j=3",
            "   Holds(i) true",
            "    held[i] = 1 true held[i]=1",
            "   Holds(j) true",
            "    held[i] = 1 true held[i]=1");
  }

  @Test
  void aFlagIsExplainedByTheFormulaThatSetIt() {
    Trace trace =
        trace(
            """
            VARIABLES x, ok
            Init == x = 0 /\\ ok = [small |-> TRUE, whole |-> TRUE]
            Small == \\A limit \\in {2, 5} : x' < limit
            Next == x' = x + 1 /\\ ok' = [small |-> Small, whole |-> x' \\in Nat]
            Inv == \\A rule \\in DOMAIN ok : ok[rule]
            """);
    assertThat(outline(trace))
        .containsExactly(
            "Inv false",
            " rule=\"small\"",
            "  ok[rule] false",
            "ok.small' false",
            " Small false",
            "  limit=2",
            "   x' < limit false x'=2");
  }

  @Test
  void aFlagThatIsSimplyLoweredIsExplainedByItsGuards() {
    Trace trace =
        trace(
            """
            VARIABLES x, ok
            Init == x = 0 /\\ ok = [fits |-> TRUE]
            Next == /\\ x' = x + 1
                    /\\ \\/ x < 1 /\\ UNCHANGED ok
                       \\/ ~(x < 1) /\\ ok' = [ok EXCEPT !.fits = FALSE]
            Inv == ok.fits
            """);
    assertThat(outline(trace))
        .containsExactly(
            "Inv false",
            " ok.fits false",
            "ok.fits' false",
            " ok' = [ok EXCEPT !.fits = FALSE] true",
            " x < 1 false x=1");
  }

  @Test
  void aStepPropertyIsExplainedOnItsStep() {
    Trace trace =
        trace(
            """
            VARIABLE x
            Init == x = 0
            Next == x' = (x + 1) % 3
            Grows == [][x' > x]_x
            """,
            "PROPERTY Grows");
    assertThat(outline(trace)).containsExactly("x' > x false x'=0 x=2");
  }

  private static List<String> outline(Trace trace) {
    return trace.reasons().stream()
        .map(
            reason -> {
              var line =
                  new StringBuilder(
                      reason.formula().isEmpty() ? "" : reason.formula() + " " + reason.truth());
              reason.values().forEach(term -> line.append(" " + term.text() + "=" + term.value()));
              return " ".repeat(reason.depth()) + line.toString().strip();
            })
        .toList();
  }

  private static Trace trace(String body) {
    return trace(body, "INVARIANT Inv");
  }

  private static Trace trace(String body, String rule) {
    String module = "---- MODULE M ----\nEXTENDS Integers, Sequences, TLC\n" + body + "====\n";
    String config = "INIT Init NEXT Next CHECK_DEADLOCK FALSE " + rule;
    var sources = new Sources("M", Map.of("M", module), "M.cfg", config, List.of(), List.of());
    var settings = new TlaModels.Settings(0, true, line -> {});
    PlainSearch.Result result = PlainSearch.check(FrontEnd.parse(sources), settings, 1 << 24);
    return new Trace(result.trace(), result.problem(), result.reasons(), null, null, null);
  }
}
