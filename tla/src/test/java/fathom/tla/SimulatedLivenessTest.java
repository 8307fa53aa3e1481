package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.model.input.Sources;
import fathom.tla.parse.ReusedParser;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Liveness properties on random behaviours. */
class SimulatedLivenessTest {
  private static final ReusedParser PARSER = ReusedParser.isolated();

  /** x runs 0, 1, 2, 1, 2 ..., and y can be set only while x is 2. */
  private static final String RING =
      """
      VARIABLES x, y
      vars == <<x, y>>
      Tick == x' = (IF x = 2 THEN 1 ELSE x + 1) /\\ y' = y
      Set == x = 2 /\\ y' = 1 /\\ x' = x
      Next == Tick \\/ Set
      Spec == x = 0 /\\ y = 0 /\\ [][Next]_vars /\\ (%s)
      Live == %s
      Low == x < 2
      Blind == x
      """;

  private static final String COUNTER =
      """
      VARIABLE n
      Next == %s
      Spec == n = 0 /\\ [][Next]_n /\\ WF_n(Next)
      Live == %s
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          TRUE                           ; <>(x = 1)               ;                ; stutters
          WF_vars(Tick)                  ; <>(x = 2)               ;                ; none
          WF_vars(Tick) /\\ WF_vars(Set) ; <>(y = 1)               ;                ; cycles
          WF_vars(Tick) /\\ SF_vars(Set) ; <>(y = 1)               ;                ; none
          WF_vars(Next)                  ; x = 1 ~> y = 1          ;                ; cycles
          WF_vars(Next)                  ; []<>(x = 1)             ;                ; none
          WF_vars(Set)                   ; []<><<Tick>>_x          ;                ; stutters
          WF_vars(Tick)                  ; y = 1 ~> x = 0          ;                ; cycles
          WF_vars(Tick)                  ; SF_vars(Set)            ;                ; cycles
          WF_vars(Tick)                  ; <>(y = 1)               ; CONSTRAINT Low ; none
          WF_vars(Tick)                  ; <>[](y = 0) \\/ <>[](y = 1) ; VIEW Blind ; none
          WF_vars(Tick)                  ; []<>(y = 0)             ; VIEW Blind     ; cycles
          TRUE                           ; <>(1 \\div (2 - x) < 9) ;                ; PROPERTY_ERROR
          TRUE                           ; []<><<1 \\div (2 - x') = 7>>_x ;          ; PROPERTY_ERROR
          """)
  void findsTheFairLassosAndNoOthers(
      String fairness, String property, @Nullable String config, String expected) {
    Simulator.Retraced found =
        simulate(RING.formatted(fairness, property), config == null ? "" : config, 30, 50);
    String kind = "none";
    if (found != null && found.finding().outcome() == Outcome.LIVENESS) {
      kind = found.trace().stutters() ? "stutters" : "cycles";
    } else if (found != null) {
      kind = found.finding().outcome().name();
    }
    assertThat(kind).isEqualTo(expected);
  }

  @Test
  void aLassoClosesItsCycleOnce() {
    Trace lasso = simulate(COUNTER.formatted("n' = (n + 1) % 3", "<>(n = 7)"), "", 100, 1).trace();
    assertThat(lasso.steps()).hasSize(3);
    assertThat(lasso.loop()).isZero();
    assertThat(lasso.closing().state()).isEqualTo(lasso.steps().get(0).state());
  }

  @Test
  void aBehaviourThatIsCutOffAtItsDepthDoesNotStutterThere() {
    assertThat(simulate(COUNTER.formatted("n' = n + 1", "<>(n = 50)"), "", 10, 1)).isNull();
  }

  @Test
  void aBehaviourThatEndsStuttersThereEvenAtItsDepth() {
    String spec = COUNTER.formatted("n < 9 /\\ n' = n + 1", "<>(n = 50)");
    for (int depth : new int[] {10, 11}) {
      Trace lasso = simulate(spec, "", depth, 1).trace();
      assertThat(lasso.steps()).hasSize(10);
      assertThat(lasso.stutters()).isTrue();
    }
  }

  @Test
  void aLongBehaviourRemembersWhatItsStartHasPromised() {
    String next = "n' = IF n = 8500 THEN 8499 ELSE n + 1";
    assertThat(simulate(COUNTER.formatted(next, "n = 3 ~> n = 5"), "", 9000, 1)).isNull();
    Trace lasso = simulate(COUNTER.formatted(next, "n = 3 ~> n = 2"), "", 9000, 1).trace();
    assertThat(lasso.steps()).hasSize(8501);
    assertThat(lasso.loop()).isEqualTo(8499);
  }

  private static Simulator.@Nullable Retraced simulate(
      String body, String config, int depth, int behaviours) {
    String text = "---- MODULE M ----\nEXTENDS Integers, TLC\n" + body + "\n====\n";
    String whole = "SPECIFICATION Spec PROPERTY Live CHECK_DEADLOCK FALSE " + config;
    var sources = new Sources("M", Map.of("M", text), "M.cfg", whole, List.of(), List.of());
    Model model =
        TlaModels.forSampling(
            PARSER.parse(sources), new TlaModels.Settings(1, true, line -> {}), null);
    Simulator simulator = model.simulator(depth);
    // So little memory that a long behaviour empties the tables on its way.
    Simulator.Walker walker = simulator.newWalker(1 << 18);
    for (int number = 1; number <= behaviours; number++) {
      walker.start(number);
      assertThat(walker.advance(Integer.MAX_VALUE)).isTrue();
      if (walker.hasFailed()) {
        return simulator.retrace(number, null);
      }
    }
    return null;
  }
}
