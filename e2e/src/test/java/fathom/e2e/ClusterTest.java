package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import fathom.e2e.Fathom.Ended;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.Document;
import fathom.protocol.api.Scheduling;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.testing.Await;
import fathom.transport.http.ApiConnection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator and two workers as real processes. Each test leaves them idle for the next. */
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterTest {
  /** The fields of a result that depend on which worker was first. */
  private static final List<String> SCHEDULED = List.of("statistics", "coverage");

  private Hosts hosts;
  private Fathom fathom;
  private ClusterClient client;
  private String listen;
  private Process coordinator;
  private final List<Process> workers = new ArrayList<>();

  @BeforeAll
  void startWorkersBeforeTheirCoordinator(@TempDir Path dir) throws Exception {
    fathom = new Fathom(dir.resolve("my cluster"));
    hosts = new Hosts(fathom);
    listen = "127.0.0.1:" + Hosts.freePort();
    client = new ClusterClient(new ApiConnection(URI.create("http://" + listen), null));
    fathom.environment.put("FATHOM_CLUSTER", "http://" + listen);
    workers.add(startWorker("a"));
    workers.add(startWorker("b"));
    Await.until(() -> hosts.log("b").contains("trying again"));
    startCoordinator();
  }

  private Process startWorker(String name) throws IOException {
    return hosts.start(name, "worker", "--threads", "1", "--memory", "300m");
  }

  private void startCoordinator() throws Exception {
    coordinator = hosts.start("c", "coordinator", "--listen", listen, "--checkpoints", "store");
    Jobs.awaitThat(() -> client.jobs() != null);
  }

  @AfterEach
  void freeTheCluster() throws Exception {
    Jobs.cancelAll(client);
  }

  @AfterAll
  void endProcesses() {
    hosts.close();
  }

  @Test
  void aSubmitThatWaitsSaysWhereALogIsStuck() throws Exception {
    Files.writeString(
        fathom.home.resolve("Count.tla"),
        """
        ---- MODULE Count ----
        EXTENDS Integers, Sequences, Json
        VARIABLE l
        Log == ndJsonDeserialize("bad.ndjson")
        Init == l = 1
        Next == l <= Len(Log) /\\ Log[l].n = l /\\ l' = l + 1
        ====
        """);
    Files.writeString(fathom.home.resolve("Count.cfg"), "INIT Init NEXT Next");
    Files.writeString(fathom.home.resolve("bad.ndjson"), "{\"n\":1}\n{\"n\":7}\n");

    Ended ended = fathom.await(fathom.start("submit", "Count.tla", "--wait"));
    assertThat(ended.exitCode()).as(ended.err()).isEqualTo(11);
    assertThat(ended.err()).contains("bad.ndjson:2: no behaviour matches", "where Log[l].n = 7");
  }

  @Test
  void aJobIsRefusedWhatItWasNotGiven() throws Exception {
    Files.writeString(fathom.home.resolveSibling("outside.json"), "1");
    for (List<String> reach :
        List.of(
            List.of("JsonDeserialize(\"../outside.json\") = 1", "allow it with --data"),
            List.of("\"FATHOM_CLUSTER\" \\notin DOMAIN IOEnv", "--env FATHOM_CLUSTER"),
            List.of("IOExec(<<\"true\">>).exitValue = 0", "a spec runs no command"))) {
      String text = "---- MODULE Reach ----\nEXTENDS Json, IOUtils\nASSUME %s\n====\n";
      Files.writeString(fathom.home.resolve("Reach.tla"), text.formatted(reach.get(0)));
      Files.writeString(fathom.home.resolve("Reach.cfg"), "");
      Ended ended = fathom.await(fathom.start("submit", "Reach.tla", "--wait"));
      assertThat(ended.exitCode()).as(ended.err()).isEqualTo(255);
      assertThat(ended.out() + ended.err()).contains(reach.get(1));
    }
  }

  @Test
  void aSubmittedJobEndsAsTheSameCheckWould() throws Exception {
    Files.writeString(
        Files.createDirectory(fathom.home.resolve("lib")).resolve("Limit.tla"),
        "---- MODULE Limit ----\nMost == 5\n====\n");
    String body = Jobs.grid(9) + "INSTANCE Limit\nInv == x < Most\nASSUME PrintT(\"\u001b[2J\")\n";
    String spec = fathom.spec("Broken", body, "INIT Init NEXT Next INVARIANT Inv");
    Ended checked = fathom.check(spec, "--lib", "lib");

    Ended submitted = hosts.run("submit", spec, "--lib", "lib", "--min-workers", "2");
    assertThat(submitted.out()).matches("[0-9a-f]{8}\n");
    String id = submitted.out().strip();
    Ended watched = hosts.run("watch", id, "--json", "result.json");
    watched.assertVerdict("invariant", 12);
    assertThat(watched.out() + watched.err()).doesNotContain("\u001b");
    assertThat(withoutCost(watched.out())).isEqualTo(withoutCost(checked.out()));
    assertThat(watched.result().at("/statistics/workers")).hasSize(2);
    assertThat(((ObjectNode) watched.result()).<JsonNode>without(SCHEDULED))
        .isEqualTo(((ObjectNode) checked.result()).without(SCHEDULED));

    assertThat(hosts.run("delete", id).exitCode()).isZero();
    assertThat(fathom.home.resolve("c/jobs/" + id)).doesNotExist();
    assertThat(fathom.home.resolve("store/" + id)).doesNotExist();
    assertFails(hosts.run("result", id), "there is no job '" + id + "'");
  }

  @Test
  void aSuiteRunsAsJobsWhoseResultsCanBePassedOn() throws Exception {
    fathom.spec("Suited", Jobs.grid(3), "INIT Init NEXT Next CHECK_DEADLOCK FALSE");
    Files.writeString(
        fathom.home.resolve("suite.yaml"),
        """
        spec: Suited.tla
        checks:
          - {invariants: x < 2, expect: x < 2}
          - {reach: x = 3, expect: pass}
          - {invariants: x <, expect: pass}
        """);
    Ended suite = hosts.run("suite", "suite.yaml");
    assertThat(suite.out()).as(suite.err()).endsWith("3 checks: 2 as expected, 1 surprise.\n");

    String id = suite.err().replaceFirst("(?s).*?job (\\w+).*", "$1");
    assertThat(hosts.run("result", id, "--html", "page.html").exitCode()).isEqualTo(12);
    assertThat(fathom.read("page.html")).contains("Invariant x &lt; 2 is violated", "where x = 2");
  }

  private static String withoutCost(String summary) {
    return summary.replaceAll("(?m)^Cost .*$", "");
  }

  @Test
  void theQueueOutlivesItsCoordinatorAndAJobThatHangs() throws Exception {
    String ended = Jobs.submit(client, Jobs.job(Jobs.grid(2), 1));
    Jobs.await(client, ended);
    String stuck = Jobs.submit(client, Jobs.job(Jobs.STUCK, 2).with(new Scheduling(1, null, null)));
    Jobs.awaitThat(() -> client.status(stuck).progress().depth() == 1);
    String first = Jobs.submit(client, Jobs.job(Jobs.grid(3), 2));
    String second = Jobs.submit(client, Jobs.job(Jobs.grid(4), 2));
    Process watch = hosts.start(List.of(), "watch", List.of("watch", second));
    Await.until(() -> hosts.log("watch").contains("in place 2 of the queue"));
    String wide = Jobs.submit(client, Jobs.job(Jobs.grid(2), 8));
    Jobs.awaitThat(() -> client.status(wide).note().contains("2 of 8 workers have joined"));
    client.cancel(wide);

    coordinator.destroyForcibly().waitFor();
    Await.until(() -> hosts.log("watch").contains("out of reach"));
    startCoordinator();
    assertThat(client.status(ended).verdict()).isEqualTo("ok");
    Jobs.awaitThat(() -> client.status(stuck).progress().depth() == 1);
    Ended waiting = hosts.run("status", first, "--json", "result.json");
    assertThat(waiting.out()).contains("queued", "in place 1 of the queue");
    assertThat(waiting.result().has("verdict")).isFalse();
    assertThat(waiting.result().at("/job/state").asText()).isEqualTo("queued");

    hosts.run("cancel", stuck, "--json", "result.json").assertVerdict("cancelled", 0);
    assertThat(watch.waitFor()).isZero();
    assertThat(hosts.log("watch")).contains("25 distinct");
    hosts.run("watch", first, "--json", "result.json").assertVerdict("ok", 0);
    assertThat(hosts.run("jobs").out()).containsPattern(stuck + " +ended +cancelled");
    assertThat(workers).allMatch(Process::isAlive);
    assertThat(workers).allMatch(worker -> worker.children().findAny().isEmpty());
  }

  @Test
  void aJobThatExhaustsMemoryFailsAlone() throws Exception {
    String failing = Jobs.submit(client, Jobs.job(Jobs.HOG, 2));
    String next = Jobs.submit(client, Jobs.job(Jobs.grid(3), 2));
    assertThat(Jobs.await(client, next).progress().distinct()).isEqualTo(16);
    assertThat(Jobs.await(client, failing).verdict()).isEqualTo("failed");
    assertThat(client.document(failing, Document.SUMMARY)).contains("memory");
  }

  @Test
  void aJobIsPausedAndResumedAndOutlivesAWorkerThatLeaves() throws Exception {
    String spec = fathom.spec("Endless", Jobs.ENDLESS, "INIT Init NEXT Next");
    Ended bounded =
        hosts.run(
            "submit",
            spec,
            "--max-depth",
            "5",
            "--min-workers",
            "2",
            "--wait",
            "--json",
            "result.json");
    bounded.assertVerdict("bounded", 0);
    String id = bounded.out().strip();
    assertThat(hosts.run("resume", id).exitCode()).isZero();
    Jobs.awaitThat(() -> client.status(id).progress().depth() > 20);

    workers.get(1).destroy();
    assertThat(workers.get(1).waitFor()).isEqualTo(143);
    Jobs.awaitThat(() -> client.status(id).progress().workers().size() == 1);
    workers.set(1, startWorker("b"));
    Ended paused = hosts.run("pause", id, "--json", "result.json");
    paused.assertVerdict("stopped", 0);
    assertThat(paused.out()).contains("paused", "Recovery 1, from depth 5");
    assertThat(paused.result().at("/recoveries/1/depth").asInt()).isGreaterThan(20);

    int goal = paused.result().get("depth").asInt() + 10;
    client.resume(id, new Bounds(goal, null));
    assertThat(Jobs.await(client, id).progress().distinct()).isEqualTo(goal);
  }

  @Test
  void aSimulationIsPausedAndResumedAndOutlivesAWorker() throws Exception {
    String spec = fathom.spec("Sampled", Jobs.ENDLESS, "INIT Init NEXT Next");
    String id =
        hosts.run("submit", spec, "--simulate", "--max-time=1d", "--min-workers=2").out().strip();
    Jobs.awaitThat(() -> behaviours(id) > 1000);
    var api = new OpenApi(new ApiConnection(URI.create("http://" + listen), null));
    assertThat(api.call(200, "GET /v1/jobs/{id}", id, null)).contains("stepsPerSecond");

    workers.get(1).destroyForcibly().waitFor();
    workers.set(1, startWorker("b"));
    Jobs.awaitThat(() -> !client.status(id).progress().recoveries().isEmpty());
    Ended paused = hosts.run("pause", id, "--json", "result.json");
    paused.assertVerdict("stopped", 0);
    assertThat(paused.out()).contains("behaviours", "Recovery 1: ").doesNotContain("distinct");

    assertFails(hosts.run("resume", id, "--max-depth=5"), "whose depth cannot change");
    client.resume(id, new Bounds(null, 0.1));
    Ended ended = hosts.run("watch", id, "--json", "result.json");
    ended.assertVerdict("sampled", 0);
    assertThat(ended.result().get("steps").asLong())
        .isBetween(99 * (behaviours(id) - 2), 99 * behaviours(id));
  }

  private long behaviours(String id) throws IOException {
    return client.status(id).progress().simulation().behaviours();
  }

  @Test
  void badInputGetsAClearError() throws Exception {
    String typo = fathom.spec("Typo", "VARIABLE n\nInit == n = m\n", "INIT Init NEXT Init");
    int jobs = client.jobs().jobs().size();
    Ended refused = hosts.run("submit", typo, "--json", "result.json");
    refused.assertVerdict("error", 150);
    assertThat(refused.out()).isEmpty();
    assertThat(client.jobs().jobs()).hasSize(jobs);

    String nowhere = "http://127.0.0.1:" + Hosts.freePort();
    assertFails(
        hosts.run("watch", "1", "--cluster", nowhere), "cannot reach the cluster at " + nowhere);
    assertFails(hosts.run("worker", "--dir", "a"), "another process is using the directory a");
    assertFails(
        hosts.run("coordinator", "--dir", "d", "--listen", listen), "cannot listen on " + listen);
    assertFails(
        hosts.run("coordinator", "--dir", "d", "--listen", "0.0.0.0:0"), "needs --credentials");
  }

  private static void assertFails(Ended ended, String message) {
    assertThat(ended.exitCode()).as(ended.err()).isEqualTo(255);
    assertThat(ended.err()).contains(message).hasLineCount(1);
  }
}
