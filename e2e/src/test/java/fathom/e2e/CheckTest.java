package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.e2e.Fathom.Ended;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code fathom check} in one process, as a user runs it. */
class CheckTest extends CommandTestBase {
  @Test
  void aSmallCheckSaysWhatItCoveredAndLoadsNoClusterLibrary() throws Exception {
    fathom.environment.put("FATHOM_JAVA_OPTS", "-Xlog:class+load:file=classes");
    Ended ended = fathom.check(grid, "--seed", "7");

    ended.assertVerdict("ok", 0);
    assertThat(ended.out())
        .contains("N = 3", "16 distinct, 25 generated, depth 7", "the whole space", "1.5e-27");
    assertThat(ended.result().get("levels")).hasToString("[1,2,3,4,3,2,1]");
    assertThat(ended.result().get("format").asInt()).isEqualTo(1);
    assertThat(ended.result().at("/checked/seed").asInt()).isEqualTo(7);
    assertThat(ended.result().at("/checked/sha256").asText()).matches("[0-9a-f]{64}");
    assertThat(fathom.read("classes"))
        .contains("fathom.worker.Worker")
        .doesNotContain(" org.apache.pekko.", " io.netty.", " org.rocksdb.", ".databind.");
  }

  @Test
  void aTraceShowsTheFirstStateAndThenWhatChanged() throws Exception {
    Ended ended = fathom.check(grid, "--invariant", "x < 2");

    ended.assertVerdict("invariant", 12);
    assertThat(ended.out())
        .contains(
            """
              1. Init  at Grid.tla:5:1
                   x = 0
                   y = 0
              2. Right  at Grid.tla:6:1
                   x: 0 -> 1
              3. Right  at Grid.tla:6:1
                   x: 1 -> 2
            """);
    assertThat(ended.result().at("/violations/0/trace/2/state").fieldNames())
        .toIterable()
        .containsExactly("x", "y");
  }

  @Test
  void theResultAloneGoesToStandardOutput() throws Exception {
    Ended ended =
        fathom.await(fathom.start("check", grid, "--const=N=9", "--max-depth=3", "--json", "-"));

    JsonNode result = new ObjectMapper().readTree(ended.out());
    assertThat(ended.exitCode()).isZero();
    assertThat(result.get("verdict").asText()).isEqualTo("bounded");
    assertThat(result.get("distinct").asInt()).isEqualTo(6);
    assertThat(ended.err()).contains("3 states at --max-depth not expanded", "N = 9");
  }

  @Test
  void anEvaluationErrorHasItsPlaceAndItsTrace() throws Exception {
    String spec =
        fathom.spec(
            "Divide",
            "VARIABLE x\nInit == x = 1\nNext == x' = (1 \\div x) - 1\n",
            "INIT Init NEXT Next");
    Ended ended = fathom.check(spec);

    ended.assertVerdict("error", 75);
    assertThat(ended.out()).contains("Divide.tla:5:", "x: 1 -> 0");
    assertThat(ended.result().at("/error/place/line").asInt()).isEqualTo(5);
  }

  @Test
  void aSpaceLargerThanMemorySpillsAndLeavesTheUsersFilesAlone() throws Exception {
    Path notes = Files.createDirectories(fathom.home.resolve("states/worker-1")).resolve("notes");
    Files.writeString(notes, "mine");
    String spec =
        fathom.spec(
            "Tree",
            "VARIABLE n\nInit == n = 1\nNext == n < 4^11 /\\ \\E d \\in 0..3 : n' = 4 * n + d\n",
            "INIT Init NEXT Next CHECK_DEADLOCK FALSE");
    fathom.useEveryCompiler();
    Ended ended = fathom.check(spec, "--memory", "256m", "--dir", "states");

    ended.assertVerdict("ok", 0);
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(((1 << 24) - 1) / 3);
    assertThat(ended.result().at("/statistics/diskBytes").asLong()).isPositive();
    assertThat(ended.result().at("/statistics/workers/0/peakResidentBytes").asLong())
        .isBetween(1L, 256L << 20);
    assertThat(notes).hasContent("mine");
    assertThat(fathom.home.resolve("states").toFile().list()).containsExactly("worker-1");
  }

  @Test
  void translatesPlusCalSoThatItCanBeChecked() throws Exception {
    String spec =
        fathom.spec(
            "Once",
            "(* --algorithm Once { variable n = 0; { a: n := n + 1; } } *)\n",
            "SPECIFICATION Spec");

    assertThat(fathom.await(fathom.start("translate", spec)).exitCode()).isZero();
    assertThat(fathom.check(spec).result().path("distinct").asInt()).isEqualTo(2);
  }

  @Test
  void theLaunchersTrainingRunGetsAsFarAsATrace() throws Exception {
    Path training = Path.of("../cli/src/main/training/Training.tla").toAbsolutePath();
    fathom.check(training.toString()).assertVerdict("invariant", 12);
  }

  @Test
  void tellsItsVersionAndItsOptions() throws Exception {
    assertThat(fathom.await(fathom.start("--version")).out()).matches("fathom \\d+\\.\\d+.*\\n");
    assertThat(fathom.await(fathom.start("check", "--help")).out()).contains("--max-depth N");
  }
}
