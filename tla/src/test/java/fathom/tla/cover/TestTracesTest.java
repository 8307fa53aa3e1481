package fathom.tla.cover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Trace;
import fathom.model.input.Inputs;
import fathom.model.input.Sources;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.parse.ReusedParser;
import fathom.tla.parse.Specs;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.syntax.Spec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestTracesTest {
  private static final ReusedParser PARSER = ReusedParser.isolated();
  private static final TlaModels.Settings SETTINGS = new TlaModels.Settings(0, true, line -> {});

  /** Each of two lamps is off, dim or bright. The count of switchings has no bound. */
  private static final String LAMPS =
      """
      CONSTANT L
      VARIABLES lamp, count
      Init == lamp = [l \\in L |-> 0] /\\ count = 0
      Turn(l) == lamp' = [lamp EXCEPT ![l] = (@ + 1) % 3] /\\ count' = count + 1
      Next == \\E l \\in L : Turn(l)
      Perms == Permutations(L)
      Lamps == lamp
      Shallow == TLCGet("level") <= 6
      Lit == \\E l \\in L : lamp[l] # 2 \\/ \\A k \\in L : lamp[k] = lamp[l]
      Few == count <= 2
      """;

  private static Spec parse(String body, String config, boolean reduces) {
    String module = Specs.module("M", "EXTENDS Integers, TLC\n" + body);
    String whole = "INIT Init NEXT Next CHECK_DEADLOCK FALSE " + config;
    var plain = new Sources("M", Map.of("M", module), "M.cfg", whole, List.of(), List.of());
    return PARSER.parse(plain.with(plain.requests().reducing(reduces), Inputs.NONE));
  }

  private static TestTraces plan(Spec spec, int maxDepth) {
    TlaModel model = TlaModels.compile(spec, SETTINGS).withProvedReductions();
    boolean isReduced = !model.description().reductions().isEmpty();
    return new TestTraces(spec, model.plan(), isReduced, maxDepth, () -> {});
  }

  private record Saved(Trace.Step step) implements ReplayOutcome.Saved {
    @Override
    public String call() {
      return step.call();
    }

    @Override
    public boolean allows(String variable, String itf) {
      return step.state().stream()
          .anyMatch(it -> it.name().equals(variable) && it.itf().equals(itf));
    }
  }

  /** Replays each trace on a spec, and returns their steps as the values of one variable. */
  private static Set<String> replay(TestTraces tests, Spec spec, String variable) {
    Set<String> steps = new HashSet<>();
    for (int number = 0; number < tests.size(); number++) {
      List<Trace.Step> trace = tests.get(number).steps();
      ReplayOutcome outcome =
          TlaModels.rerun(spec, SETTINGS, trace.stream().map(Saved::new).toList(), null);
      assertThat(outcome.agreed()).isEqualTo(trace.size());
      String before = "";
      for (Trace.Step step : trace) {
        String after =
            step.state().stream().filter(it -> it.name().equals(variable)).toList().get(0).text();
        steps.add((before + " " + step.call() + " " + after).strip());
        before = after;
      }
    }
    return steps;
  }

  @Test
  void takesEachCallThatTheConstraintsAllowFromEachInitialState() {
    Spec spec =
        parse(
            """
            VARIABLE x
            Init == x \\in {0, 1, 9}
            Up == x < 9 /\\ x' = x + 1
            Stay(k) == x = 1 /\\ UNCHANGED x
            Jump == x = 0 /\\ x' = 2
            Next == Up \\/ Jump \\/ \\E k \\in 1..2 : Stay(k)
            Small == x # 3
            NoJump == x' # x + 2
            """,
            "CONSTRAINT Small ACTION_CONSTRAINT NoJump",
            false);
    assertThat(replay(plan(spec, Integer.MAX_VALUE), spec, "x"))
        .containsExactlyInAnyOrder(
            "Init 0", "Init 1", "Init 9", "0 Up 1", "1 Up 2", "1 Stay(1) 1", "1 Stay(2) 1");
    assertThat(replay(plan(spec, 1), spec, "x"))
        .containsExactlyInAnyOrder("Init 0", "Init 1", "Init 9");
  }

  @Test
  void underReductionsTheTracesAreTrueBehavioursThatCoverTheClasses() {
    Spec plain = parse(LAMPS, "CONSTANT L = {a, b}", false);
    TestTraces viewed =
        plan(parse(LAMPS, "CONSTANT L = {a, b} VIEW Lamps", false), Integer.MAX_VALUE);
    assertThat(replay(viewed, plain, "lamp")).hasSize(1 + 18);
    for (Spec spec :
        List.of(
            parse(LAMPS, "CONSTANT L = {a, b} VIEW Lamps SYMMETRY Perms", false),
            parse(LAMPS, "CONSTANT L = {a, b} INVARIANT Lit", true))) {
      TestTraces tests = plan(spec, Integer.MAX_VALUE);
      Set<List<String>> classes = new HashSet<>();
      for (String step : replay(tests, plain, "lamp")) {
        List<String> ends = new ArrayList<>();
        for (String end : step.split("Turn\\(.\\)", -1)) {
          ends.add("" + end.chars().filter(Character::isDigit).sorted().boxed().toList());
        }
        classes.add(ends);
      }
      // Three classes have two equal lamps and one step, and three have two steps.
      assertThat(tests.graphSteps()).isEqualTo(9);
      assertThat(classes).hasSize(1 + 9);
    }
  }

  @Test
  void aViewThatIsNotProvedMergesNothing() {
    Spec spec =
        parse(LAMPS + "Count == count", "CONSTANT L = {a, b} CONSTRAINT Few VIEW Count", false);
    Spec guarded =
        parse(
            LAMPS.replace("Turn(l) ==", "Turn(l) == lamp[l] = 0 /\\") + "Count == count",
            "CONSTANT L = {a, b} CONSTRAINT Few VIEW Count",
            false);
    assertThat(plan(spec, Integer.MAX_VALUE).graphSteps()).isEqualTo(2);
    assertThat(plan(guarded, Integer.MAX_VALUE).graphSteps()).isEqualTo(2 + 2);
  }

  @Test
  void noTraceOutgrowsAConstraintOnTheDepth() {
    Spec spec =
        parse(LAMPS.replace("count + 1", "0"), "CONSTANT L = {a, b} CONSTRAINT Shallow", false);
    assertThat(replay(plan(spec, Integer.MAX_VALUE), spec, "lamp")).hasSize(1 + 18);
  }

  @Test
  void aLongTourIsCutIntoTraces() {
    Spec spec = parse("VARIABLE x\nInit == x = 0\nNext == x' \\in 0..39", "", false);
    TestTraces tests = plan(spec, Integer.MAX_VALUE);
    assertThat(IntStream.range(0, tests.size()).map(i -> tests.get(i).steps().size()))
        .hasSize(2)
        .allMatch(length -> length < 1100);
    assertThat(replay(tests, spec, "x")).hasSize(1 + 40 * 40);
  }

  @Test
  void refusesAGraphOrTracesPastTheirLimit() {
    Spec wide = parse("VARIABLE x\nInit == x \\in 0..200000\nNext == FALSE /\\ x' = x", "", false);
    assertThatThrownBy(() -> plan(wide, Integer.MAX_VALUE)).hasMessageContaining("200,000 steps");
    // Each tooth of this comb needs a trace of its own.
    String comb = "VARIABLE x\nInit == x = 1\nNext == x \\in 1..3300 /\\ x' \\in {x + 1, -x}";
    assertThatThrownBy(() -> plan(parse(comb, "", false), Integer.MAX_VALUE))
        .hasMessageContaining("5,000,000 states");
  }
}
