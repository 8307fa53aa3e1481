package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import fathom.runner.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/**
 * Checkpoints that format 1 wrote. Every later version must go on from them, so their files are
 * never made again. If this fails, a fingerprint, a block, a label or an entry has changed its
 * meaning: that needs a new format, and a reader for this one.
 */
class FormatTest extends CommandTestBase {
  private void copyFixture(String name) throws IOException {
    Fixtures.copy(name, fathom.home.resolve("store"));
  }

  /** It was taken inside a level, on two workers and under a symmetry. */
  @Test
  void rebuildsTheLevelsOfACheckpointOfFormat1() throws Exception {
    copyFixture("checkpoint-1");
    Ended ended = fathom.check("--checkpoints", "store", "--resume");

    ended.assertVerdict("invariant", 12);
    // The checkpoint lists twelve.
    assertThat(ended.result().at("/recoveries/12/cause").asText())
        .startsWith("the checkpoint at depth 7 ")
        .endsWith("found again: each level has as many as it had");
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(830);
    assertThat(ended.result().get("generated").asLong()).isEqualTo(2145);
    assertThat(ended.result().at("/violations/0/trace")).hasSize(11);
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
