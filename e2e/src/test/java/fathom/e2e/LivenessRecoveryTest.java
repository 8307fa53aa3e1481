package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.e2e.Fathom.Ended;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Liveness checks as real processes, which are cut short or killed while they look for cycles. */
@Timeout(3600)
class LivenessRecoveryTest extends CommandTestBase {
  private static final Path LEASES = Path.of("..", "specs", "leases").toAbsolutePath();
  private static final int LARGE = 20_000_000;

  /**
   * The cycle check takes a few rounds for each of its many cases, and only the last is violated.
   */
  private String ring(int cases) throws IOException {
    return fathom.spec(
        "Ring",
        """
        VARIABLE x
        Next == x' = (x + 1) %% 20
        Spec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)
        Returns == \\A i \\in 1..%d : x = i %% 20 ~> x = i \\div 20
        Escapes == x = 3 ~> x = 20
        """
            .formatted(cases),
        "SPECIFICATION Spec PROPERTIES Returns Escapes");
  }

  @Test
  void aBoundedRunLeavesItsPropertiesUndecidedUntilItIsResumed() throws Exception {
    Ended bounded = fathom.check(ring(2), "--dir", "run", "--max-depth", "20");
    bounded.assertVerdict("bounded", 0);
    assertThat(bounded.out()).containsPattern("Undecided +Returns, Escapes");
    assertThat(bounded.result().get("undecided")).hasToString("[\"Returns\",\"Escapes\"]");

    Ended whole = fathom.check("--dir", "run", "--resume");
    whole.assertVerdict("liveness", 13);
    assertThat(whole.result().at("/violations/0/trace")).hasSize(20);
  }

  @Test
  void aWorkerThatIsKilledDuringTheLookCostsNoExploration() throws Exception {
    Process process =
        fathom.startCheck(ring(119), "--dir", "run", "--nodes", "2", "--checkpoint-every", "1ms");
    Ended ended = killWorker(process, cycleCheck -> cycleCheck.path("cleared").asInt() > 0);

    ended.assertVerdict("liveness", 13);
    assertThat(ended.result().at("/violations/0/name").asText()).isEqualTo("Escapes");
  }

  @Test
  @Tag("slow")
  void theLargeLeaseModelHoldsWithFairnessThroughAKill() throws Exception {
    large("FairLarge.cfg").assertVerdict("ok", 0);
  }

  @Test
  @Tag("slow")
  void theLargeLeaseModelGivesALassoWithoutItThroughAKill() throws Exception {
    Ended ended = large("LazyLarge.cfg");
    ended.assertVerdict("liveness", 13);
    assertThat(ended.result().at("/violations/0/loop").isInt()).isTrue();
  }

  private Ended large(String config) throws Exception {
    fathom.useEveryCompiler();
    String options = "--dir run --nodes 2 --memory 2g --cycles-at-end --checkpoint-every 15s";
    List<String> model = List.of(LEASES + "/Leases.tla", "--config", LEASES + "/" + config);
    Process process =
        fathom.startCheck(
            Stream.concat(model.stream(), Stream.of(options.split(" "))).toArray(String[]::new));
    Ended ended = killWorker(process, cycleCheck -> cycleCheck.path("states").asLong() > LARGE);

    System.out.print(ended.err() + ended.out());
    assertThat(ended.result().get("distinct").asLong()).isGreaterThan(LARGE);
    for (JsonNode worker : ended.result().at("/statistics/workers")) {
      assertThat(worker.get("peakResidentBytes").asLong()).isLessThan(2L << 30);
    }
    return ended;
  }

  /** Kills a worker once a checkpoint has such a cycle check, and waits for the run to end. */
  private Ended killWorker(Process process, Predicate<JsonNode> cycleCheck) throws Exception {
    while (!hasCheckpoint(cycleCheck)) {
      assertThat(process.isAlive()).as(() -> fathom.read("out") + fathom.read("err")).isTrue();
      Thread.sleep(20);
    }
    process.children().findFirst().get().destroyForcibly();
    process.waitFor();
    Ended ended = fathom.await(process);

    // A replacement that is slow to start makes a second recovery when it joins.
    assertThat(ended.result().get("recoveries").findValues("depth"))
        .as(ended.out())
        .containsOnly(ended.result().get("depth"));
    return ended;
  }

  private boolean hasCheckpoint(Predicate<JsonNode> cycleCheck) {
    for (File entry : Quadrant.files(fathom.home.resolve("run/checkpoints"), "log")) {
      try (InputStream in = new GZIPInputStream(Files.newInputStream(entry.toPath()))) {
        if (cycleCheck.test(new ObjectMapper().readTree(in).at("/checkpoint/look"))) {
          return true;
        }
      } catch (IOException removed) {
        // A later entry takes its place.
      }
    }
    return false;
  }
}
