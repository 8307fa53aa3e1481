package fathom.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.e2e.Fathom.Ended;
import fathom.protocol.Engine;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.storage.Stores;
import fathom.transport.http.ApiConnection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code fathom batch}, started as a scheduler would: again and again, each time with no disk. */
@Timeout(600)
class BatchTest extends CommandTestBase {
  private Hosts hosts;
  private ClusterClient client;
  private String listen;
  private String latest;
  private int directories;

  @BeforeEach
  void chooseAddress() throws IOException {
    hosts = new Hosts(fathom);
    listen = "127.0.0.1:" + Hosts.freePort();
    client = new ClusterClient(new ApiConnection(URI.create("http://" + listen), null));
    fathom.environment.put("FATHOM_CLUSTER", "http://" + listen);
  }

  @AfterEach
  void endCluster() {
    hosts.close();
  }

  @Test
  void aViolationEndsEveryProcessAndOutlivesThem() throws Exception {
    Process worker = worker();
    assertThat(batch("a", grid, "--invariant=x + y < 4").waitFor()).as(log()).isEqualTo(12);
    assertThat(worker.waitFor()).isZero();
    assertThat(log()).contains("A shortest trace has 5 states", "Verdict      invariant");
    assertThat(fathom.read("message")).startsWith("invariant: ").contains("13 distinct");

    Ended stored = stored("--itf", "trace.json");
    stored.assertVerdict("invariant", 12);
    assertThat(log()).contains(stored.out());
    assertThat(fathom.home.resolve("trace.json")).isNotEmptyFile();
    assertThat(stored("--idempotency-key=b").err()).contains("no check with the key 'b'");
  }

  @Test
  @Tag("slow")
  void theVerdictOfAnotherEngineIsNotRepeated() throws Exception {
    worker();
    assertThat(batch("a", grid).waitFor()).as(log()).isZero();
    Path store = fathom.home.resolve("store");
    for (String name : Stores.at(store.toString()).list("")) {
      if (name.endsWith(".json") || name.endsWith(".json.gz")) {
        renameEngine(store.resolve(name));
      }
    }
    assertThat(stored().err()).contains("was given by", "engine 0123abcd");

    worker();
    assertThat(batch("a", grid).waitFor()).as(log()).isZero();
    assertThat(log()).doesNotContain("has ended already");
    assertThat(stored().result().get("engine").asText()).isEqualTo(Engine.current().digest());
  }

  private static void renameEngine(Path file) throws IOException {
    boolean isZipped = file.toString().endsWith(".gz");
    InputStream raw = new ByteArrayInputStream(Files.readAllBytes(file));
    String text = new String((isZipped ? new GZIPInputStream(raw) : raw).readAllBytes(), UTF_8);
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = isZipped ? new GZIPOutputStream(plain) : plain) {
      out.write(text.replace(Engine.current().digest(), "0123abcd").getBytes(UTF_8));
    }
  }

  @Test
  void aStoreWithNoResultIsNoPass() throws Exception {
    Ended none = stored();
    assertThat(none.exitCode()).isEqualTo(255);
    assertThat(none.err()).contains("there is no job in");

    Path entries = Files.createDirectories(fathom.home.resolve("store/batch"));
    Files.writeString(entries.resolve("000000001.json"), "{\"format\": 2}");
    assertThat(stored().err()).contains("has format 2, and this version of Fathom reads format 1");
  }

  @Test
  void aWorkerGivesUpOnACoordinatorThatNeverComes() throws Exception {
    assertThat(worker("--give-up-after=100ms").waitFor()).isEqualTo(20);
    assertThat(hosts.log("worker1")).contains("giving up after");
  }

  @Test
  @Tag("slow")
  void goesOnAfterEvictionsAndRepeatsItsVerdict() throws Exception {
    String[] check = {Quadrant.spec(fathom), "--checkpoint-every=200ms"};
    Process worker = worker();
    Process first = batch("a", check);
    Jobs.awaitThat(() -> client.jobs().jobs().get(0).progress().depth() > 20);
    String id = client.jobs().jobs().get(0).id();
    assertThatThrownBy(() -> Jobs.submit(client, Jobs.job(Jobs.ENDLESS, 1)))
        .hasMessageContaining("runs one check");
    first.destroy();
    assertThat(first.waitFor()).isEqualTo(143);
    assertThat(stored().err()).contains("job " + id + " has left no result");

    Process second = batch("a", check);
    Jobs.awaitThat(() -> client.status(id).progress().recoveries().get(0).depth() > 0);
    assertThat(hosts.run("status").out()).contains(id);
    client.pause(id);
    assertThat(second.waitFor()).as(log()).isEqualTo(20);
    assertThat(worker.waitFor()).isZero();
    int depth = stored().result().get("depth").asInt() + 20;

    // The verdict may not have reached the scheduler, nor the workers.
    worker = worker();
    assertThat(batch("a", check).waitFor()).isEqualTo(20);
    assertThat(log()).contains("has ended already").doesNotContain("running");
    assertThat(worker.waitFor()).isZero();

    worker();
    assertThat(batch("b", check[0], "--max-depth=" + depth).waitFor()).as(log()).isZero();
    Quadrant.assertExact(stored(), depth);
    assertThat(stored().result().get("recoveries")).hasSize(2);
  }

  @Test
  @Tag("slow")
  void anotherSpecNeverGetsAnEarlierVerdict() throws Exception {
    worker();
    assertThat(batch("a", grid).waitFor()).as(log()).isZero();
    worker();
    assertThat(batch("a", grid, "--const=N=4").waitFor()).as(log()).isZero();
    assertThat(stored().result().get("distinct").asInt()).isEqualTo(25);

    Process worker = worker();
    assertThat(batch("a", fathom.spec("Bad", "Init == (\n", "")).waitFor()).isEqualTo(150);
    assertThat(worker.waitFor()).isZero();
    assertThat(fathom.read("message")).startsWith("error: ").contains("Bad.tla:");
    stored().assertVerdict("error", 150);
  }

  @Test
  @Tag("slow")
  void aFailureIsTriedThreeTimesAndKeepsItsWorkersUntilThen() throws Exception {
    Process worker = worker();
    assertThat(batch("a", grid, "--max-depth=5").waitFor()).as(log()).isZero();
    assertThat(worker.waitFor()).isZero();

    worker = worker();
    for (int exitCode : new int[] {255, 255, 254}) {
      assertThat(worker.isAlive()).isTrue();
      assertThat(batch("b", grid, "--max-depth=2").waitFor()).as(log()).isEqualTo(exitCode);
      assertThat(fathom.read("message")).startsWith("failed: ").contains("past that depth");
    }
    assertThat(worker.waitFor()).isZero();
  }

  @Test
  @Tag("slow")
  void stopsWhenNoWorkerComes() throws Exception {
    assertThat(batch("a", grid, "--give-up-after=1s").waitFor()).as(log()).isEqualTo(20);
    assertThat(log()).contains("with too few workers");
    stored().assertVerdict("stopped", 20);
  }

  @Test
  @Tag("slow")
  void aLongerSimulationIsAnotherJob() throws Exception {
    for (String behaviours : List.of("7", "9")) {
      worker();
      Process batch = batch("a", grid, "--simulate", "--behaviours=" + behaviours);
      assertThat(batch.waitFor()).as(log()).isZero();
      Ended stored = stored();
      stored.assertVerdict("sampled", 0);
      assertThat(stored.result().findValue("behaviours").asText()).isEqualTo(behaviours);
    }
  }

  @Test
  @Tag("slow")
  void givesUpOnAStoreThatCannotBeUsed() throws Exception {
    Files.writeString(fathom.home.resolve("store"), "a file");
    Process worker = worker();
    assertThat(batch("a", grid, "--give-up-after=20s").waitFor()).as(log()).isEqualTo(254);
    assertThat(fathom.read("message")).startsWith("failed: ").contains("cannot use the store");
    assertThat(worker.waitFor()).isZero();
  }

  @Test
  @Tag("slow")
  void stopsWhenItIsHeldForTooLong() throws Exception {
    assertThat(batch("a", grid, "--give-up-after=1s").waitFor()).as(log()).isEqualTo(20);
    String id = stored().err().replaceAll("(?s)Job (\\w+),.*", "$1");
    Files.writeString(fathom.home.resolve("store").resolve(id), "a file, in its folder's place");
    Process worker = worker();
    assertThat(batch("b", grid, "--give-up-after=20s").waitFor()).as(log()).isEqualTo(20);
    assertThat(log()).contains("of being held");
    assertThat(worker.waitFor()).isZero();
  }

  private Process worker(String... more) throws IOException {
    List<String> all = Fathom.join(List.of("worker", "--threads=1"), List.of(more));
    return hosts.start("worker" + ++directories, all.toArray(String[]::new));
  }

  private Process batch(String key, String... check) throws IOException {
    List<String> own =
        List.of(
            "batch",
            "--listen=" + listen,
            "--checkpoints=store",
            "--termination-log=message",
            "--idempotency-key=" + key);
    latest = "coordinator" + ++directories;
    return hosts.start(latest, Fathom.join(own, List.of(check)).toArray(String[]::new));
  }

  private String log() {
    return hosts.log(latest);
  }

  private Ended stored(String... more) throws Exception {
    List<String> own = List.of("result", "--from", "store", "--json", "result.json");
    return hosts.run(Fathom.join(own, List.of(more)).toArray(String[]::new));
  }
}
