package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import fathom.coordinator.recovery.journal.Journal;
import fathom.e2e.Fathom.Ended;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import fathom.runner.engine.ToyCluster;
import fathom.runner.standing.Jobs;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.testing.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code fathom simulate}, and what is built on it, as real processes. */
class SimulateTest extends CommandTestBase {
  private static final Path LEASES = Path.of("../specs/leases").toAbsolutePath();

  @Test
  void saysThatItSampledAndClaimsNoDistinctStates() throws Exception {
    Ended ended = simulate(grid, "--behaviours=50", "--coverage", "--html=page.html");
    ended.assertVerdict("sampled", 0);
    JsonNode result = ended.result();
    assertThat(result.get("behaviours").asLong()).isEqualTo(50);
    assertThat(result.get("steps").asLong()).isEqualTo(300);
    assertThat(result.findValues("distinct")).isEmpty();
    assertThat(ended.err()).contains("--seed " + result.get("seed").asLong());
    assertThat(ended.out()).contains("not explored").containsPattern("Right +150 +Grid");
    assertThat(ended.out() + fathom.read("page.html")).doesNotContain("distinct", "New states");
  }

  @Test
  void aSeedReproducesAViolationOnAnyThreadsAndWorkers() throws Exception {
    List<String> model =
        List.of("" + LEASES.resolve("Leases.tla"), "--config=" + LEASES.resolve("Finding3.cfg"));
    Ended alone = simulate(model, "--seed=3", "--behaviours=9000", "--threads=1", "--itf=t.json");
    alone.assertVerdict("invariant", 12);
    Ended spread = simulate(model, "--seed=3", "--behaviours=9000", "--nodes=2", "--threads=3");
    assertThat(unscheduled(spread)).isEqualTo(unscheduled(alone));

    JsonNode violation = alone.result().at("/violations/0");
    assertThat(violation.get("behaviour").asLong()).isGreaterThan(1);
    assertThat(violation.get("trace").size()).isLessThan(violation.get("originalLength").asInt());
    String advice = alone.out().replaceFirst("(?s).*the same options and (.*?)\n.*", "$1");
    Ended again = simulate(model, advice.split(" ", -1));
    assertThat(again.result().get("behaviours").asLong()).isEqualTo(1);
    assertThat(again.result().at("/violations/0")).isEqualTo(violation);
    assertThat(run("replay", "t.json", model.get(0), model.get(1)).exitCode()).isEqualTo(12);
  }

  @Test
  void goalsDecideTheVerdict() throws Exception {
    Ended ended = simulate(grid, "--behaviours=5", "--reach=x = 2", "--reach=x = 9");
    ended.assertVerdict("unreached", 10);
    assertThat(ended.out()).contains("no sampled state satisfies x = 9");
    assertThat(ended.result().at("/reached/0/trace")).hasSize(3);
  }

  @Test
  void aSignalGivesTheSummaryAndWithAFolderTheRunGoesOn() throws Exception {
    String spec = fathom.spec("Loud", Jobs.ENDLESS + "R == PrintT(1)\n", "INIT Init NEXT Next");
    Ended scratch = stopOnceItPrints(spec, "--invariant=R", "--max-time=1d");
    scratch.assertVerdict("stopped", 143);
    assertThat(scratch.out()).contains("Sampled").doesNotContain("--resume");

    Ended kept = stopOnceItPrints(spec, "--invariant=R", "--max-time=1d", "--dir=d");
    assertThat(kept.out()).contains("fathom simulate --resume");
    Ended other = fathom.check("--dir=d", "--resume");
    other.assertVerdict("failed", 255);
    assertThat(other.out()).contains("is a simulation");
    long total = kept.result().get("behaviours").asLong() + 5;
    Ended resumed = simulate(spec, "--invariant=R", "--dir=d", "--resume", "--behaviours=" + total);
    resumed.assertVerdict("sampled", 0);
    assertThat(resumed.result().get("seed")).isEqualTo(kept.result().get("seed"));
    assertThat(resumed.result().get("steps").asLong()).isEqualTo(99 * total);
  }

  @Test
  void warnsOfWhatItDoesNotCheck() throws Exception {
    String body =
        """
        VARIABLE n
        Init == n = 1
        Idle == n < 0 /\\ n' = 0
        Next == n' = n + 1 \\/ Idle
        Post == TLCGet("distinct") = 1
        """;
    String config = "INIT Init NEXT Next POSTCONDITION Post";
    Ended ended = simulate(fathom.spec("Live", body, config), "--behaviours=2");
    ended.assertVerdict("sampled", 0);
    assertThat(ended.result().get("warnings").toString())
        .contains("postcondition is not checked", "never taken in these behaviours: Idle");
  }

  @Test
  void aPostconditionSeesTheRegistersOfAllBehaviours() throws Exception {
    String body =
        """
        VARIABLE n
        ASSUME TLCSet(1, 0)
        Init == n = 1
        Next == n' = n + 1 /\\ TLCSet(1, TLCGet(1) + 1)
        Post == TLCGet(1) # 99 * 50
        """;
    String config = "INIT Init NEXT Next POSTCONDITION Post";
    Ended ended = simulate(fathom.spec("Counted", body, config), "--behaviours=50", "--threads=2");
    ended.assertVerdict("postcondition", 10);
    assertThat(ended.out()).contains("on one thread");
  }

  @Test
  void aBrokenLivenessPropertyGivesALassoThatReplays() throws Exception {
    String body =
        """
        VARIABLES turn, served
        Next == turn' = (turn + 1) % 3 /\\ UNCHANGED served
        Spec == turn = 0 /\\ served = FALSE /\\ [][Next]_<<turn, served>> /\\ WF_turn(Next)
        Served == <>served
        """;
    String spec = fathom.spec("Never", body, "SPECIFICATION Spec PROPERTY Served");
    Ended ended = simulate(spec, "--nodes=2", "--itf=t.json");
    ended.assertVerdict("liveness", 13);
    assertThat(ended.out()).contains("Back to state 1", "--first 1 --behaviours 1");
    assertThat(run("replay", "t.json", spec).exitCode()).isEqualTo(13);
    Ended tlc = run("tlc", "-simulate", "num=3", spec);
    assertThat(tlc.exitCode()).isEqualTo(13);
    assertThat(tlc.out()).contains("violated", "Back to state 1");
  }

  @Test
  void aCheckDoesNotTakeUpASimulationThatEndedBeforeItsFirstCheckpoint() throws Exception {
    var sources = ToyCluster.job("", 1).sources();
    var job = new Job(sources, 0, true, 16, 100, new Sampling(1L, null));
    try (Store store = Stores.at(fathom.home.resolve("d/checkpoints").toString())) {
      var journal = new Journal(store, job, () -> "killed");
      journal.nextEpoch(1);
      journal.claim();
    }
    Ended ended = fathom.check("--dir=d", "--resume");
    ended.assertVerdict("failed", 255);
    assertThat(ended.out()).contains("is a simulation", "fathom simulate --resume");
  }

  @Test
  void checksAssumptionsAndRefusesBadBounds() throws Exception {
    String spec = fathom.spec("Unsure", Jobs.ENDLESS + "ASSUME 1 > 2\n", "INIT Init NEXT Next");
    simulate(spec).assertVerdict("assumption", 10);
    Ended deep = simulate(grid, "--max-depth=1000001");
    assertThat(deep.exitCode() + " " + deep.err()).startsWith("2 fathom: --max-depth needs");
    assertThat(run("submit", grid, "--behaviours=5").err()).contains("need --simulate");
  }

  @Test
  void speaksAsTlcDoes() throws Exception {
    Ended passed = run("tlc", "-depth", "4", "-simulate", "num=10", "-workers", "2", grid);
    assertThat(passed.exitCode()).isZero();
    assertThat(passed.out())
        .contains("Running Random Simulation with seed", "The number of states generated: 100")
        .contains("100 states checked, 20 traces generated (trace length: mean=5, var(x)=0, sd=0)")
        .doesNotContain("Error", "No error");
    Ended broken = run("tlc", "-simulate", "-seed", "7", "-inv", "x < 2", grid);
    assertThat(broken.exitCode()).isEqualTo(12);
    assertThat(broken.out())
        .contains("Error: Invariant x < 2 is violated.", "State 3: <Right", "using seed 7")
        .doesNotContain("State 4");
    assertThat(run("tlc", "-simulate", "colour=red,num=1", grid).exitCode()).isEqualTo(1);
  }

  @Test
  void aSuiteCanSample() throws Exception {
    Files.writeString(
        fathom.home.resolve("suite.yaml"),
        """
        spec: Grid.tla
        checks:
          - {simulate: 20, expect: pass}
          - {simulate: 20, seed: 4, invariants: x < 2, expect: x < 2, after: Right}
        """);
    Ended suite = run("suite", "suite.yaml");
    assertThat(suite.out()).contains("pass in 20 behaviours").endsWith("2 as expected.\n");
  }

  private Ended stopOnceItPrints(String... arguments) throws Exception {
    Process process = start(List.of(arguments));
    Await.until(() -> !fathom.read("out").isEmpty());
    process.destroy();
    return fathom.await(process);
  }

  private static JsonNode unscheduled(Ended ended) {
    return ((ObjectNode) ended.result().deepCopy()).without("statistics");
  }

  private Ended simulate(String... arguments) throws Exception {
    return simulate(List.of(), arguments);
  }

  private Ended simulate(List<String> model, String... arguments) throws Exception {
    return fathom.await(start(Fathom.join(model, List.of(arguments))));
  }

  private Process start(List<String> arguments) throws Exception {
    List<String> words = Fathom.join(List.of("simulate", "--json=result.json"), arguments);
    return fathom.start(words.toArray(new String[0]));
  }

  private Ended run(String... words) throws Exception {
    return fathom.await(fathom.start(words));
  }
}
