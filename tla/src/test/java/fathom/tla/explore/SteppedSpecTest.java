package fathom.tla.explore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Finding;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.model.input.Sources;
import fathom.tla.explain.DisabledActions;
import fathom.tla.parse.FrontEnd;
import fathom.tla.replay.ReplayOutcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SteppedSpecTest {
  private static final Duration ENOUGH = Duration.ofHours(1);
  private static final String MAIL =
      """
      VARIABLES n, box
      Init == n = <<0, 0>> /\\ box = {}
      Send(i) == <<n>>[1][i] < i /\\ n' = [n EXCEPT ![i] = @ + 1] /\\ box' = box \\cup {n[i] + 10 * i}
      Take(m) == m > 20 /\\ box' = box \\ {m} /\\ UNCHANGED n
      Clear == \\E m \\in box : m = 10 /\\ box' = {} /\\ UNCHANGED n
      Late == box' = {} /\\ UNCHANGED n
      Other == UNCHANGED <<n, box>>
      Next == \\/ \\E i \\in 1..2 : Send(i)
              \\/ \\E m \\in box : Take(m)
              \\/ Clear
              \\/ n[2] > 5 /\\ Late
              \\/ IF n[1] < 9 THEN Clear ELSE Other
      Few == n[2] < 2
      Small == n[1] + n[2] < 3
      """;

  @Test
  void aDisabledActionNamesItsFalseConjunct() {
    SteppedSpec spec = spec(MAIL, "");
    Visit start = spec.successors(null).visits().get(0);
    assertThat(outline(spec.disabled(start)))
        .containsExactly(
            "Take: \\E m \\in box : Take(m)",
            "Clear: \\E m \\in box : m = 10 /\\ box' = {} /\\ UNCHANGED n",
            "Late: n[2] > 5",
            "Other");
    assertThat(outline(spec.disabled(take(spec, start, "Send(1)"))))
        .containsExactly("Send(1): <<n>>[1][i] < i", "Take(10): m > 20", "Late: n[2] > 5", "Other");
  }

  @Test
  void aGuardIsExplainedForEachChoiceFromTheNearestMiss() {
    SteppedSpec spec =
        spec(
            """
            VARIABLE box
            Init == box = {1, 2}
            Fits(m) == /\\ m > 1
                       /\\ m > 5
            Next == \\E m \\in box : Fits(m) /\\ box' = {}
            """,
            "");
    assertThat(spec.disabled(take(spec, null, "Init")).get(0).calls().get(0).stops())
        .map(it -> it.choices().get(0).value() + ": " + it.conjunct().reasons().get(1).formula())
        .containsExactly("2: m > 5", "1: m > 1");
  }

  @Test
  void aPathGoesOnPastBrokenRulesAndConstraints() {
    SteppedSpec spec = spec(MAIL, "INVARIANT Few CONSTRAINT Small");
    Visit broken = take(spec, take(spec, take(spec, null, "Init"), "Send(2)"), "Send(2)");
    assertThat(spec.check(broken).broken()).map(Finding::name).containsExactly("Few");
    assertThat(spec.reasons(spec.check(broken).broken().get(0), broken))
        .map(Trace.Reason::formula)
        .contains("n[2] < 2");
    assertThat(spec.check(broken).excludedBy()).isEmpty();
    assertThat(spec.check(take(spec, broken, "Send(1)")).excludedBy()).containsExactly("Small");
  }

  @Test
  void aSearchFindsAShortestWayFromHereWithinTheConstraints() {
    SteppedSpec spec = spec(MAIL, "INVARIANT Few CONSTRAINT Small");
    Visit from = take(spec, take(spec, null, "Init"), "Send(2)");
    assertThat(spec.search("n[2] = 2 /\\ box = {20}", from, ENOUGH).way())
        .map(visit -> visit.step().call())
        .containsExactly("Send(2)", "Take(21)");
    GoalSearch.Answer none = spec.search("n = <<1, 2>>", from, ENOUGH);
    assertThat(none.way()).isEmpty();
    assertThat(none.isWhole()).isTrue();
    assertThat(none.states()).isEqualTo(5);
    assertThat(spec.search("n = <<1, 2>>", from, Duration.ofNanos(-1)).isWhole()).isFalse();
    assertThat(spec.search("TRUE", from, ENOUGH)).isNull();
    assertThatThrownBy(() -> spec.search("n", from, ENOUGH)).hasMessageContaining("TRUE or FALSE");
    assertThatThrownBy(() -> spec.search("n[1 + n[2]] = 7", from, ENOUGH))
        .hasMessageContaining("not in the domain");
    assertThat(spec.evaluate("<<box, \"new\">>", from)).isEqualTo("<<{20}, \"new\">>");
    assertThatThrownBy(() -> spec.prepare("n'")).isInstanceOf(SpecException.class);
  }

  @Test
  void itKnowsWhatKeepsASearchFromSomeStates() {
    SteppedSpec constrained = spec(MAIL, "CONSTRAINT Small");
    SteppedSpec random =
        spec(
            "VARIABLE x\nT == INSTANCE TLC\nInit == x = 0\nNext == x' = T!RandomElement(1..9)\n",
            "");
    assertThat(List.of(constrained.hasConstraints(), constrained.draws()))
        .containsExactly(true, false);
    assertThat(List.of(random.hasConstraints(), random.draws())).containsExactly(false, true);
  }

  @Test
  void aSavedStepOutlastsOtherValuesButNotAnotherChoice() {
    String body =
        """
        VARIABLES x, who
        Init == x = 0 /\\ who = 0
        Next == \\E i \\in %s : x' = x + %s /\\ who' = i
        """;
    SteppedSpec first = spec(body.formatted("1..2", 1), "");
    Trace.Step saved = first.successors(take(first, null, "Init")).visits().get(1).step();
    assertThat(follow(spec(body.formatted("1..3", 5), ""), saved).step().changes())
        .map(Trace.Change::after)
        .containsExactly("5", "2");
    assertThat(follow(spec(body.formatted("{1, 3}", 1), ""), saved)).isNull();
  }

  @Test
  void aHugeFanOutIsCutAndAnErrorHidesNoOtherStep() {
    SteppedSpec spec =
        spec(
            """
            VARIABLE x
            Init == x \\in 0..2000000000
            Any == x' \\in 1..2000000000
            Ratio(k) == x' = k \\div x
            Next == Any \\/ Ratio(6) \\/ (x = 0 /\\ x' = -1)
            """,
            "");
    SteppedSpec.Successors initial = spec.successors(null);
    assertThat(initial.visits()).hasSize(SteppedSpec.MAX_STEPS);
    SteppedSpec.Successors steps = spec.successors(initial.visits().get(0));
    assertThat(steps.visits()).hasSize(SteppedSpec.MAX_STEPS + 1);
    assertThat(steps.cutShort()).containsExactly("Any");
    assertThat(steps.errors().iterator().next().details()).contains("in Ratio(6), M.tla:6:18");
    assertThat(outline(spec.disabled(initial.visits().get(0))))
        .containsExactly("Ratio(6): x' = k \\div x");
  }

  private static Visit follow(SteppedSpec spec, Trace.Step step) {
    var saved =
        new ReplayOutcome.Saved() {
          @Override
          public String call() {
            return step.call();
          }

          @Override
          public boolean allows(String variable, String itf) {
            return step.state().contains(new Trace.Variable(variable, itf, itf));
          }
        };
    return spec.follow(take(spec, null, "Init"), saved, step.choices());
  }

  private static List<String> outline(List<DisabledActions.Action> actions) {
    List<String> lines = new ArrayList<>();
    for (DisabledActions.Action action : actions) {
      action
          .calls()
          .forEach(it -> lines.add(it.call() + ": " + it.stops().get(0).conjunct().conjunct()));
      if (action.calls().isEmpty()) {
        lines.add(action.name());
      }
    }
    return lines;
  }

  private static Visit take(SteppedSpec spec, Visit from, String call) {
    return spec.successors(from).visits().stream()
        .filter(visit -> visit.step().call().equals(call))
        .findFirst()
        .orElseThrow();
  }

  private static SteppedSpec spec(String body, String rules) {
    String module = "---- MODULE M ----\nEXTENDS Integers\n" + body + "====\n";
    String config = "INIT Init NEXT Next " + rules;
    var sources = new Sources("M", Map.of("M", module), "M.cfg", config, List.of(), List.of());
    return new SteppedSpec(sources, FrontEnd.parse(sources), 0, part -> true);
  }
}
