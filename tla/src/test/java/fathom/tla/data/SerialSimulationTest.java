package fathom.tla.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Outcome;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.tla.TlaModel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Simulations whose behaviours share registers, and the postconditions of any simulation. */
class SerialSimulationTest {
  private static final String COUNTING =
      """
      EXTENDS Integers, Sequences, TLC, TLCExt
      VARIABLE n
      ASSUME TLCSet(1, 0) /\\ TLCSet(2, 0)
      Init == n = 0
      Plain == n' \\in {(n + 1) % 3, 7}
      Next == TLCSet(1, TLCGet(1) + 1) /\\ Plain
      Spec == Init /\\ [][Next]_n /\\ WF_n(Next)
      Small == n < 7
      Taken == TLCDefer(TLCSet(2, TLCGet(2) + n)) /\\ Small
      Few == TLCGet(1) <= 10
      Path == Len(Trace) = TLCGet("level") /\\ (n > 0 => TLCGet("action").name = "Next")
      Timed == TLCSet("exit", TLCGet("duration") > 1000)
      Returns == []<>(n = 0)
      Settles == <>[](n = 0)
      Show == PrintT(<<TLCGet(1), TLCGet(2), TLCGet("stats").traces, TLCGet("generated")>>)
      Never == FALSE
      Whole == TLCGet("stats").distinct = 3
      """;

  private SpecDirectory user;
  private TlaModel model;

  @BeforeEach
  void open(@TempDir Path home) throws IOException {
    user = new SpecDirectory(home);
  }

  /** Runs five behaviours of five states, and returns the failure or else null. */
  private Simulator.Retraced simulate(String config) {
    model = user.forSampling(COUNTING, config);
    Simulator simulator = model.simulator(5);
    model.checkAssumptions();
    Simulator.Walker walker = simulator.newWalker(1 << 24);
    for (int behaviour = 1; behaviour <= 5; behaviour++) {
      walker.start(behaviour);
      walker.advance(Integer.MAX_VALUE);
      if (walker.hasFailed()) {
        return simulator.retrace(behaviour, null);
      }
    }
    Sample all = walker.take();
    model.checkPostconditions(all.behaviours(), all.generated(), all.depth());
    return null;
  }

  @Test
  void registersLastFromOneBehaviourToTheNextAndOnlyATakenStepRunsWhatItDefers() {
    assertThat(simulate("INIT Init NEXT Next CONSTRAINT Taken INVARIANT Path POSTCONDITION Show"))
        .isNull();
    assertThat(user.printed).containsExactly("<<20, 20, 5, 45>>");
    assertThat(model.simulationDescription().serialOrder()).contains("one thread");
  }

  @Test
  void aRuleAboutARegisterIsBrokenInALaterBehaviour() {
    Simulator.Retraced found = simulate("INIT Init NEXT Next CONSTRAINT Small INVARIANT Few");
    assertThat(found.finding().name()).isEqualTo("Few");
    assertThat(found.trace().steps()).hasSize(4);
  }

  @Test
  void livenessIsChecked() {
    assertThat(simulate("SPECIFICATION Spec CONSTRAINT Small PROPERTY Returns")).isNull();
    Simulator.Retraced found = simulate("SPECIFICATION Spec CONSTRAINT Small PROPERTY Settles");
    assertThat(found.finding().outcome()).isEqualTo(Outcome.LIVENESS);
    assertThat(found.trace().steps()).hasSize(3);
  }

  @Test
  void aPostconditionIsCheckedUnlessItAsksForTheCountsOfASearch() {
    String plain = "INIT Init NEXT Plain CONSTRAINT Timed POSTCONDITION ";
    assertThatThrownBy(() -> simulate(plain + "Never")).hasMessageContaining("postcondition");
    assertThat(simulate(plain + "Whole")).isNull();
    assertThat(model.simulationDescription().warnings())
        .singleElement()
        .asString()
        .contains("Whole");
    assertThat(model.simulationDescription().serialOrder()).isNull();
  }
}
