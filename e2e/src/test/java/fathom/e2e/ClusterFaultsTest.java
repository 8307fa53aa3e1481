package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.e2e.Fathom.Ended;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.ProgressSnapshot;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.storage.LockedDirectory;
import fathom.transport.http.ApiConnection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A standing cluster whose processes are killed and stopped. Each new one has an empty directory.
 */
@Tag("slow")
@Timeout(3600)
class ClusterFaultsTest extends CommandTestBase {
  private final List<Process> workers = new ArrayList<>();
  private final Map<Process, Path> disks = new HashMap<>();
  private Hosts hosts;
  private ClusterClient client;
  private String listen;
  private Process coordinator;
  private int directories;
  private String id;
  private Path store;

  @BeforeEach
  void startCluster() throws Exception {
    hosts = new Hosts(fathom);
    if (System.getProperty("spec") != null) {
      fathom.useEveryCompiler();
    }
    startAnotherCluster();
  }

  private void startAnotherCluster() throws Exception {
    listen = "127.0.0.1:" + Hosts.freePort();
    client = new ClusterClient(new ApiConnection(URI.create("http://" + listen), null));
    fathom.environment.put("FATHOM_CLUSTER", "http://" + listen);
    workers.addAll(List.of(startWorker(), startWorker()));
    startCoordinator();
  }

  @AfterEach
  void endCluster() {
    hosts.close();
  }

  @Test
  void recoversAfterAWorkerAndThenTheCoordinatorAreKilled() throws Exception {
    submit(Quadrant.spec(fathom), "--checkpoint-every", "200ms");

    replace(0);
    awaitRecoveries(1);
    Quadrant.killInCheckpoint(coordinator, store);
    startCoordinator();
    awaitRecoveries(2);

    assertThat(hosts.run("status", id).out()).contains("Recovery 1, from depth", "Recovery 2");
    assertThat(finish().get("recoveries")).allMatch(recovery -> recovery.get("depth").asInt() > 0);
  }

  @Test
  void aWorkerThatWakesAfterTheRecoveryDamagesNothingAndJoinsAgain() throws Exception {
    submit(Quadrant.spec(fathom), "--checkpoint-every", "200ms");

    Quadrant.signal("STOP", workers.get(0).toHandle());
    awaitRecoveries(1);
    assertThat(progress().workers()).hasSize(1);
    Quadrant.signal("CONT", workers.get(0).toHandle());
    awaitRecoveries(2);

    assertThat(progress().workers()).hasSize(2).allMatch(worker -> worker.distinct() > 0);
    finish();
  }

  @Test
  void deletingAJobThatWasTakenOverSparesTheStore() throws Exception {
    submit(Quadrant.spec(fathom), "--checkpoint-every", "200ms");
    ClusterClient stale = client;
    String address = listen;

    startAnotherCluster();
    assertThat(Jobs.await(stale, id).verdict()).isEqualTo("failed");
    assertThat(hosts.run("delete", id, "--cluster", "http://" + address).exitCode()).isZero();

    assertThat(stale.jobs().jobs()).isEmpty();
    assertThat(store.resolve("log")).isNotEmptyDirectory();
    awaitRecoveries(1);
    finish();
  }

  /**
   * To do this to a space that ends, set the properties {@code spec} and {@code config} to absolute
   * paths, and {@code levels} to a table with a header whose second column has each level's size.
   * The changes are then spread over its states, or over those down to {@code depth}. {@code
   * memory} is each worker's, {@code workers} the most that run at once, {@code kills} the number
   * of changes, and {@code every} the time between checkpoints.
   */
  @Test
  @Timeout(value = 4, unit = TimeUnit.HOURS)
  void recoversFromRandomKillsAndJoins() throws Exception {
    List<Long> levels = expectedLevels();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                System.getProperty("spec", Quadrant.spec(fathom)),
                "--config=" + System.getProperty("config", "Quadrant.cfg"),
                "--checkpoint-every=" + System.getProperty("every", "3s")));
    if (Integer.getInteger("depth") != null) {
      arguments.add("--max-depth=" + levels.size());
    }
    submit(arguments.toArray(String[]::new));
    var random = new Random(Long.getLong("seed", 1));
    int changes = Integer.getInteger("kills", 20);
    // The last states are left for the progress that follows each change.
    long stride = levels.stream().mapToLong(level -> level).sum() / 3 * 2 / changes;
    for (int change = 0; change < changes; change++) {
      long due = change * stride;
      Jobs.awaitThat(() -> progress().distinct() >= due);
      Thread.sleep(random.nextInt(levels.isEmpty() ? 3000 : 500));
      ProgressSnapshot before = progress();
      assertThat(client.status(id).verdict()).as("the verdict before change " + change).isNull();
      System.out.printf(
          "Change %d, at %,d states: %s%n", change + 1, before.distinct(), change(random));
      Jobs.awaitThat(
          () ->
              hasEnded()
                  || (progress().workers().size() == workers.size()
                      && progress().recoveries().size() > before.recoveries().size()));
      awaitRecoveries(0);
    }
    JsonNode result = levels.isEmpty() ? finish() : awaitLevels(levels);
    result.get("recoveries").forEach(System.out::println);
    assertThat(result.get("recoveries").size()).isGreaterThanOrEqualTo(changes);
    assertThat(result.findValues("moved"))
        .anyMatch(moved -> moved.get("states").asLong() < moved.get("ofStates").asLong());
  }

  /** Makes one change, which leaves two workers at least, and says which. */
  private String change(Random random) throws Exception {
    int kind = random.nextInt(10);
    int worker = random.nextInt(workers.size());
    if (kind < 4 && workers.size() < Integer.getInteger("workers", 4)) {
      workers.add(startWorker());
      return "a worker joins";
    } else if (kind == 9) {
      coordinator.destroyForcibly().waitFor();
      startCoordinator();
      return "the coordinator is killed";
    } else if (workers.size() == 2) {
      replace(worker);
      return "a worker is killed and replaced";
    } else if (kind == 8) {
      workers.get(worker).destroy();
      workers.remove(worker).waitFor();
      return "a worker leaves";
    }
    kill(workers.remove(worker));
    return "a worker is killed";
  }

  /** Empty for a space without end. */
  private static List<Long> expectedLevels() throws IOException {
    String table = System.getProperty("levels");
    return table == null
        ? List.of()
        : Files.readAllLines(Path.of(table)).stream()
            .skip(1)
            .limit(Integer.getInteger("depth", Integer.MAX_VALUE))
            .map(row -> Long.valueOf(row.split("\t")[1]))
            .toList();
  }

  private JsonNode awaitLevels(List<Long> levels) throws Exception {
    Jobs.await(client, id);
    Ended ended = hosts.run("result", id, "--json", "result.json");
    System.out.println(ended.out());
    ended.assertVerdict(Integer.getInteger("depth") == null ? "ok" : "bounded", 0);
    assertThat(ended.result().get("levels")).extracting(JsonNode::asLong).isEqualTo(levels);
    return ended.result();
  }

  private Process startWorker() throws IOException {
    String memory = System.getProperty("memory", "400m");
    String name = "worker" + ++directories;
    Process worker = hosts.start(name, "worker", "--threads", "1", "--memory", memory);
    disks.put(worker, fathom.home.resolve(name));
    return worker;
  }

  private void replace(int worker) throws Exception {
    kill(workers.get(worker));
    workers.set(worker, startWorker());
  }

  /** Kills a worker, and takes its disk away. */
  private void kill(Process worker) throws Exception {
    worker.destroyForcibly().waitFor();
    LockedDirectory.deleteTree(disks.get(worker));
  }

  private void startCoordinator() throws Exception {
    coordinator =
        hosts.start(
            "coordinator" + ++directories,
            "coordinator",
            "--listen=" + listen,
            "--checkpoints=store",
            "--worker-timeout=10s");
    Jobs.awaitThat(() -> client.jobs() != null);
  }

  /** Returns once the job has a checkpoint. */
  private void submit(String... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of("submit", "--min-workers", "2"));
    all.addAll(List.of(arguments));
    id = hosts.run(all.toArray(String[]::new)).out().strip();
    store = fathom.home.resolve("store").resolve(id);
    Quadrant.awaitEntries(store, 2);
  }

  private ProgressSnapshot progress() throws IOException {
    return client.status(id).progress();
  }

  /** Waits for so many recoveries in all, and for a checkpoint after them. */
  private void awaitRecoveries(int count) throws Exception {
    Jobs.awaitThat(() -> progress().recoveries().size() >= count);
    // A fault in a restore is part of the same recovery, so the search must be under way again.
    long generated = progress().generated();
    Jobs.awaitThat(() -> progress().generated() > generated || hasEnded());
    if (!hasEnded()) {
      Quadrant.awaitEntries(store, 1);
    }
  }

  private boolean hasEnded() throws IOException {
    return client.status(id).verdict() != null;
  }

  /** Pauses the job, and lets it go a little deeper. */
  private JsonNode finish() throws Exception {
    client.pause(id);
    int depth = Jobs.await(client, id).progress().depth() + 20;
    client.resume(id, new Bounds(depth, null));
    Ended ended = hosts.run("watch", id, "--json", "result.json");
    Quadrant.assertExact(ended, depth);
    return ended.result();
  }
}
