package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.e2e.Fathom.Ended;
import fathom.protocol.Engine;
import fathom.protocol.api.Document;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.runner.Fixtures;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.transport.http.ApiConnection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What Fathom 0.1.0 stored must open, whole. These files are never made again. Their spec holds
 * each kind of value and comes back to old states, so a changed fingerprint changes the counts.
 */
class FirstReleaseTest extends CommandTestBase {
  private static final Path SAMPLES = Fixtures.ROOT.resolve("release-0.1.0");

  @ParameterizedTest
  @CsvSource({
    "safety,          RelaySafe.cfg,  5824,  24193, 18, 10",
    "liveness,        RelayLive.cfg,  5824,  24193, 18, 10",
    "safety-midlevel, RelayWide.cfg, 52822, 216091, 30, 16"
  })
  void aStoppedCheckGoesOn(
      String sample, String config, long distinct, long generated, int depth, int savedDepth)
      throws Exception {
    copy(sample);
    copy("specs");

    Ended ended =
        fathom.check("specs/Relay.tla", "--config", "specs/" + config, "--dir", sample, "--resume");

    ended.assertVerdict("ok", 0);
    assertCounts(ended.result(), distinct, generated, depth);
    assertOneRecovery(ended.result(), savedDepth);
  }

  @Test
  void aKilledCoordinatorHasItsResultsAndGoesOnWithItsJob() throws Exception {
    copy("coordinator");
    String address = "127.0.0.1:" + Hosts.freePort();
    String url = "http://" + address;
    var client = new ClusterClient(new ApiConnection(URI.create(url), null));
    try (var hosts = new Hosts(fathom)) {
      hosts.start("coordinator", "coordinator", "--listen", address);
      hosts.start("worker", "worker", "--cluster", url, "--memory", "512m", "--threads", "2");
      Jobs.awaitThat(() -> client.status("e2aa9ae7").state().isAtRest());

      assertThat(client.status("fee23015").verdict()).isEqualTo("ok");
      assertThat(client.report("fee23015").result().distinct()).isEqualTo(5701);
      assertThat(resultOf(client, "015447a3").at("/violations/0/trace")).hasSize(6);
      assertThat(client.report("015447a3").result().violations().get(0).trace().steps()).hasSize(6);

      assertThat(client.status("e2aa9ae7").verdict()).isEqualTo("ok");
      JsonNode resumed = resultOf(client, "e2aa9ae7");
      assertCounts(resumed, 5824, 24193, 18);
      assertOneRecovery(resumed, 8);
      assertThat(resumed.get("engine").asText()).isEqualTo(Engine.current().digest());

      assertThat(client.status("fee23015").engine()).isEqualTo(Engine.FIRST_RELEASE);
      String sent = fathom.read("coordinator/jobs/fee23015/submission.json");
      Submission same = Json.read(sent, Submission.class);
      String again = client.submit(same, "5cef3653-f531-45c7-b694-596c86529fbc").id();
      assertThat(again).isNotEqualTo("fee23015");
      assertThat(client.submit(same, "5cef3653-f531-45c7-b694-596c86529fbc").id()).isEqualTo(again);
    }
  }

  @Test
  void aStoredResultSaysWhichReleaseGaveIt() throws Exception {
    copy("coordinator");

    Ended ended =
        fathom.await(
            fathom.start(
                "result",
                "015447a3",
                "--from",
                "coordinator/checkpoints",
                "--json",
                "result.json"));

    ended.assertVerdict("invariant", 12);
    assertThat(ended.err()).contains("was given by Fathom 0.1.0. This is");
    assertThat(ended.result().get("engine").asText()).isEmpty();
    assertThat(ended.result().at("/violations/0/trace")).hasSize(6);
  }

  @Test
  void aStoredVerdictIsNoAnswerToACheck() throws Exception {
    copy("coordinator");

    Ended ended = fathom.check("--checkpoints", "coordinator/checkpoints/fee23015", "--resume");

    ended.assertVerdict("ok", 0);
    assertThat(ended.result().at("/recoveries/0/cause").asText()).contains("checked again");
    assertThat(fathom.home.resolve("coordinator/checkpoints/fee23015/log/000000000002.json.gz"))
        .exists();
  }

  /** The release ran a native in place of the spec's own operator, and so missed a state. */
  @Test
  void statesOfASpecThatWasMisreadAreFoundAgain() throws Exception {
    copy("misread");

    Ended ended = fathom.check("--dir", "misread", "--resume");

    ended.assertVerdict("invariant", 12);
    assertThat(ended.result().at("/recoveries/0/cause").asText())
        .contains("depth 3 is from Fathom 0.1.0");
  }

  private static JsonNode resultOf(ClusterClient client, String id) throws IOException {
    return Json.read(client.document(id, Document.RESULT), JsonNode.class);
  }

  private static void assertCounts(JsonNode result, long distinct, long generated, int depth) {
    assertThat(result.get("distinct").asLong()).isEqualTo(distinct);
    assertThat(result.get("generated").asLong()).isEqualTo(generated);
    assertThat(result.get("depth").asInt()).isEqualTo(depth);
  }

  private static void assertOneRecovery(JsonNode result, int depth) {
    assertThat(result.get("recoveries").toString())
        .isEqualTo("[{\"depth\":" + depth + ",\"cause\":\"the run was resumed\"}]");
  }

  private void copy(String sample) throws IOException {
    try (Stream<Path> all = Files.walk(SAMPLES.resolve(sample))) {
      for (Path path : all.toList()) {
        Files.copy(path, fathom.home.resolve(SAMPLES.relativize(path)));
      }
    }
  }
}
