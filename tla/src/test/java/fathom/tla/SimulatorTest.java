package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Coverage;
import fathom.model.Outcome;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.model.input.CheckRequests;
import fathom.model.input.Inputs;
import fathom.model.input.JavaCode;
import fathom.model.input.Sources;
import fathom.tla.parse.ReusedParser;
import fathom.tla.simulate.FeistelShuffle;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatorTest {
  private static final ReusedParser PARSER = ReusedParser.isolated();
  private static final String PLAIN = "INIT Init NEXT Next ";
  private static final String COUNTERS =
      """
      VARIABLES x, y
      Init == x = 0 /\\ y = 0
      Right == x' = x + 1 /\\ y' = y
      Up == y' = y + 1 /\\ x' = x
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Next == Right \\/ Up  R == x < 7                          | INVARIANT R | INVARIANT       | 8
          Next == Right \\/ Up  R == x > 0                          | INVARIANT R | INVARIANT       | 1
          Next == Right \\/ Up  R == [][x' < 5]_x                   | PROPERTY R  | PROPERTY        | 6
          Next == Right \\/ Up  R == x = 1                          | PROPERTY R  | PROPERTY        | 1
          Next == (Right /\\ Assert(x < 4, "far")) \\/ Up           |             | ASSERTION       | 5
          Next == x < 6 /\\ (Right \\/ Up)                          |             | DEADLOCK        | 7
          Next == (Right /\\ 1 \\div (3 - x) < 9) \\/ Up            |             | SPEC_ERROR      | 4
          Next == Right \\/ Up  R == 1 \\div (3 - x) < 9            | INVARIANT R | INVARIANT_ERROR | 4
          Next == Right \\/ Up  R == x < 3  C == x < 3  | INVARIANT R CONSTRAINT C | INVARIANT      | 4
          Next == Right \\/ Up  R == x < 3 \\/ TLCGet("level") < 20 | INVARIANT R | INVARIANT       | 20
          """)
  void findsEachKindOfFaultAndShortensItToTheLeast(
      String body, String config, Outcome outcome, int length) {
    Simulator.Retraced found = violation(COUNTERS + body, config == null ? "" : config, 100);
    assertThat(found.finding().outcome()).isEqualTo(outcome);
    assertThat(found.trace().steps()).hasSize(length);
    assertThat(found.length()).isGreaterThanOrEqualTo(length);
  }

  @Test
  void dropsTheStepsThatDoNotMatterWhereNoSearchCouldReach() {
    String body =
        """
        VARIABLE n
        Init == n = [i \\in 1..12 |-> 0]
        Next == \\E i \\in 1..12 : n' = [n EXCEPT ![i] = @ + 1]
        R == n[1] < 20 \\/ n[2] < 20
        """;
    Simulator.Retraced found = violation(body, "INVARIANT R", 1000);
    assertThat(found.length()).isGreaterThan(150);
    assertThat(found.trace().steps()).hasSize(41);
  }

  @Test
  void dropsAnActionThatDoesNotMatterFromAVeryLongBehaviour() {
    String body = COUNTERS + "Next == Right \\/ Up\nR == x < 5000";
    assertThat(violation(body, "INVARIANT R", 20_000).trace().steps()).hasSize(5001);
  }

  @Test
  void countsBehavioursStepsAndCheckedStatesUpToTheDepth() {
    String body = COUNTERS + "Next == x' \\in {x + 1, x + 2, x + 3} /\\ y' = y\nR == y = 0";
    Sample sample = pass(simulator(body, PLAIN + "INVARIANT R", 5), 10);
    assertThat(List.of(sample.behaviours(), sample.steps(), sample.generated()))
        .containsExactly(10L, 40L, 130L);
    assertThat(sample.squaredSteps()).isEqualTo(160);
    assertThat(sample.depth()).isEqualTo(5);
  }

  @Test
  void picksEvenlyAmongTheEnabledActionsHoweverManySuccessorsEachHas() {
    String body =
        COUNTERS
            + """
            Wide == x' \\in 1..50 /\\ y' = y
            Never == x < 0 /\\ Right
            Next == Never \\/ Wide \\/ Up
            """;
    List<Coverage.Use> uses = pass(simulator(body, PLAIN, 101), 100).coverage().uses();
    assertThat(uses).extracting(Coverage.Use::action).containsExactly("Init", "Wide", "Up");
    assertThat(uses.get(1).steps()).isBetween(4800L, 5200L);
  }

  @Test
  void aBehaviourIsTheSameWhetherFewOrManyActionsWereEnabledBeforeIt() {
    String body =
        COUNTERS
            + """
            Jump == \\E i \\in 1..3000 : x > 2 /\\ x' = (x * i) % 1009 /\\ y' = y
            Next == Right \\/ Up \\/ Jump
            R == x # 777
            """;
    Simulator simulator = simulator(body, PLAIN + "INVARIANT R", 200);
    Simulator.Walker used = simulator.newWalker(1 << 24);
    for (int number = 1; number < 20; number++) {
      Simulator.Walker fresh = simulator.newWalker(1 << 24);
      assertThat(fails(used, number)).isEqualTo(fails(fresh, number));
      assertThat(used.take()).isEqualTo(fresh.take());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 255, 256, 257, 5000})
  void aShuffleGivesEachItemOnePlace(int items) {
    var shuffle = new FeistelShuffle(items);
    for (int item = 0; item < items; item++) {
      int place = shuffle.placeOf(item, items);
      assertThat(place).isBetween(0, shuffle.places() - 1);
      assertThat(shuffle.itemAt(place, items)).isEqualTo(item);
    }
  }

  @ParameterizedTest
  @CsvSource({"CONSTRAINT C, 10", "ACTION_CONSTRAINT A, 10", "CONSTRAINT L, 3"})
  void staysWithinTheConstraintsAndTheirEdgeIsNoDeadlock(String config, long steps) {
    String body =
        COUNTERS
            + """
            Next == Right \\/ Up
            C == x <= 3 /\\ y <= 7
            A == x' <= 3 /\\ y' <= 7
            L == TLCGet("level") <= 4
            """;
    assertThat(pass(simulator(body, PLAIN + config, 100), 20).steps()).isEqualTo(20 * steps);
  }

  @Test
  void drawsAfreshInAStateThatRecursAndStillExplainsTheStep() {
    String body =
        """
        VARIABLE x
        Init == x = 0
        Roll(n) == x' = IF RandomElement(1..n) = 1 THEN 1 ELSE 0
        Next == Roll(500)
        R == x = 0
        """;
    List<Trace.Step> steps = violation(body, "INVARIANT R", 100).trace().steps();
    assertThat(steps).extracting(Trace.Step::call).containsExactly("Init", "Roll(500)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x \\in [1..30 -> 0..9] /\\ y \\in SUBSET (1..99)        | x[30] < 9 \\/ 99 \\notin y
          \\E a, b \\in 1..2000000000 : x = a /\\ y = b /\\ a > b | y < 1000000000
          x \\in {f \\in [1..30 -> 0..9] : f[1] = f[2]} /\\ y = 0 | x[1] + x[2] < 18
          x \\in 1..300 /\\ y \\in 1..300                         | x # 299 \\/ y # 17
          """)
  void findsABadInitialStateAmongTooManyToKeep(String init, String rule) {
    String body = "VARIABLES x, y\nInit == %s\nNext == UNCHANGED <<x, y>>\nR == %s";
    Simulator.Retraced found = violation(body.formatted(init, rule), "INVARIANT R", 3);
    assertThat(found.finding().outcome()).isEqualTo(Outcome.INVARIANT);
    assertThat(found.trace().steps()).hasSize(1);
  }

  @Test
  void aDrawnStateSatisfiesTheInitialPredicateAndTheConstraints() {
    String body =
        """
        VARIABLES x, y
        Init == /\\ x \\in {f \\in [1..30 -> 0..9] : f[1] = f[2]}
                /\\ y = 0 \\/ y \\in 5..9
                /\\ x[3] > y
        Next == x' = [x EXCEPT ![5] = x[4]] /\\ y' = y /\\ Assert(x[4] < 5, "excluded")
        C == x[4] < 5
        R == x[1] = x[2] /\\ x[3] > y /\\ y \\notin 1..4
        """;
    assertThat(pass(simulator(body, PLAIN + "INVARIANT R CONSTRAINT C", 2), 300).steps())
        .isEqualTo(300);
  }

  @Test
  void refusesAHugePredicateThatNoDrawSatisfies() {
    String body = "VARIABLE x\nInit == x \\in 1..2000000000 /\\ x = 5\nNext == x' = x";
    assertThatThrownBy(() -> pass(simulator(body, PLAIN, 2), 1))
        .isInstanceOf(SpecException.class)
        .hasMessageContaining("too many candidates");
  }

  @Test
  void countsNoBehaviourWithoutAnInitialState() {
    String body = "VARIABLE x\nInit == x \\in {}\nNext == x' = x";
    assertThat(pass(simulator(body, PLAIN, 9), 3)).isEqualTo(Sample.NONE);
  }

  @Test
  void sightsAGoalAndShortensTheWayThere() {
    Simulator simulator = simulator(COUNTERS + "Next == Right \\/ Up", PLAIN, 50, "x = 9", "x < 0");
    List<Coverage.ReachedGoal> seen = pass(simulator, 3).coverage().sightings();
    assertThat(seen).extracting(Coverage.ReachedGoal::goal).containsExactly("x = 9");
    Simulator.Retraced way = simulator.retrace(seen.get(0).state(), "x = 9");
    assertThat(way.length()).isEqualTo(seen.get(0).depth()).isGreaterThan(10);
    assertThat(way.trace().steps()).hasSize(10);
  }

  @Test
  void aBehaviourThatPassesCannotBeRetraced() {
    Simulator simulator = simulator(COUNTERS + "Next == Right", PLAIN, 5);
    assertThatThrownBy(() -> simulator.retrace(1, null)).isInstanceOf(IllegalStateException.class);
  }

  private static Sample pass(Simulator simulator, int behaviours) {
    Simulator.Walker walker = simulator.newWalker(1 << 24);
    for (int number = 1; number <= behaviours; number++) {
      assertThat(fails(walker, number)).as("behaviour %s fails", number).isFalse();
    }
    return walker.take();
  }

  private static Simulator.Retraced violation(String body, String config, int depth) {
    Simulator simulator = simulator(body, PLAIN + config, depth);
    Simulator.Walker walker = simulator.newWalker(1 << 24);
    for (int number = 1; number < 1000; number++) {
      if (fails(walker, number)) {
        return simulator.retrace(number, null);
      }
    }
    throw new AssertionError("no behaviour fails");
  }

  private static boolean fails(Simulator.Walker walker, long behaviour) {
    walker.start(behaviour);
    assertThat(walker.advance(Integer.MAX_VALUE)).isTrue();
    return walker.hasFailed();
  }

  private static Simulator simulator(String body, String config, int depth, String... goals) {
    String text = "---- MODULE M ----\nEXTENDS Integers, TLC\n" + body + "\n====\n";
    var requests = new CheckRequests(List.of(goals), null, false, null);
    List<String> none = List.of();
    var sources =
        new Sources(
            "M",
            Map.of("M", text),
            "M.cfg",
            config,
            none,
            none,
            none,
            JavaCode.NONE,
            requests,
            Inputs.NONE);
    return TlaModels.compile(PARSER.parse(sources), new TlaModels.Settings(1, true, line -> {}))
        .simulator(depth);
  }
}
