package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.e2e.Fathom.Ended;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checkpoints that format 1 wrote. Every later version must go on from them, so their files are
 * never made again. If this fails, a fingerprint, a block, a label or an entry has changed its
 * meaning: that needs a new format, and a reader for this one.
 */
class FormatTest extends CommandTestBase {
  private static final Path FIXTURES = Path.of("src/test/resources/fixtures");

  private void copyFixture(String name) throws IOException {
    copyFixture(name, fathom.home.resolve("store"));
  }

  private static void copyFixture(String name, Path store) throws IOException {
    Path fixture = FIXTURES.resolve(name);
    try (Stream<Path> all = Files.walk(fixture)) {
      for (Path path : all.toList()) {
        Files.copy(path, store.resolve(fixture.relativize(path)));
      }
    }
  }

  /** It was taken inside a level, on two workers and under a symmetry. */
  @Test
  void goesOnFromACheckpointOfFormat1() throws Exception {
    copyFixture("checkpoint-1");
    Ended ended = fathom.check("--checkpoints", "store", "--resume");

    ended.assertVerdict("invariant", 12);
    // The checkpoint lists twelve.
    assertThat(ended.result().at("/recoveries/12").toString())
        .isEqualTo("{\"depth\":7,\"cause\":\"the run was resumed\"}");
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(830);
    assertThat(ended.result().get("generated").asLong()).isEqualTo(2145);
    assertThat(ended.result().at("/violations/0/trace")).hasSize(11);
  }

  /** It was taken inside a level whose candidates three workers kept. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void goesOnFromKeptStatesOnAnyWorkers(int workers) throws Exception {
    copyFixture("kept-1", fathom.home.resolve("checkpoints"));
    var graph =
        new Graph(
            new int[] {1}, n -> new int[] {3 * n % 500, (3 * n + 1) % 500, (5 * n + 2) % 500});
    var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, workers, RunPolicy.Use.RESUME);
    Job job = ToyTeam.job("", Job.UNBOUNDED).withShards(4);

    Result result = ToyTeam.search(graph, job, policy, 128 << 20, fathom.home);

    new PlainSearch(graph, Job.UNBOUNDED).assertAgrees(result);
    // The checkpoint lists eight.
    assertThat(result.recoveries()).hasSize(9).endsWith(new Recovery(5, "the run was resumed"));
  }

  @Test
  void storedLabelsStillShowAFairCycle() throws Exception {
    copyFixture("liveness-1-lasso");
    fathom.check("--checkpoints", "store", "--resume").assertVerdict("liveness", 13);
  }

  @Test
  void storedLabelsStillRuleOutAnUnfairCycle() throws Exception {
    copyFixture("liveness-1-holds");
    fathom.check("--checkpoints", "store", "--resume").assertVerdict("ok", 0);
  }

  @Test
  void refusesALaterFormatAndLeavesItAlone() throws Exception {
    copyFixture("checkpoint-1");
    Path entry = fathom.home.resolve("store/log/000000000999.json.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(entry))) {
      out.write("{\"format\": 2, \"job\": 7}".getBytes(StandardCharsets.UTF_8));
    }

    Ended ended = fathom.check("--checkpoints", "store", "--resume");

    ended.assertVerdict("failed", 255);
    assertThat(ended.out()).contains("has format 2");
    assertThat(entry).exists();
  }
}
