package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.runner.engine.StoreFiles;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.transport.http.ApiConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A checkpoint with a bad file is refused by name, is left alone, and is good once that is back.
 */
@Timeout(600)
class DamagedCheckpointTest extends CommandTestBase {
  /** The worker cannot see the store, and so reads it through the coordinator. */
  @Test
  void aClusterHoldsTheJobUntilItsUserResumesIt() throws Exception {
    try (var hosts = new Hosts(fathom)) {
      String url = "http://127.0.0.1:" + Hosts.freePort();
      var client = new ClusterClient(new ApiConnection(URI.create(url), null));
      Files.createDirectory(fathom.home.resolve("head"));
      hosts.start("head", "coordinator", "--listen=" + url.substring("http://".length()));
      hosts.start(
          Hosts.withMounts("mount -t tmpfs none head"),
          "worker",
          List.of("worker", "--cluster", url, "--dir", "worker", "--threads", "1"));
      Jobs.awaitThat(() -> client.jobs() != null);
      String id = Jobs.submit(client, Jobs.job(Jobs.ENDLESS, 1));
      Jobs.awaitThat(() -> client.status(id).progress().depth() > 1);
      client.pause(id);
      int depth = Jobs.await(client, id).progress().depth();
      Path store = fathom.home.resolve("head/checkpoints").resolve(id);
      Path file = StoreFiles.last(store, ".visited");
      Map<Path, String> whole = StoreFiles.contents(store);

      for (StoreFiles.Harm harm : StoreFiles.Harm.values()) {
        byte[] good = harm.apply(file);
        assertHeld(client, id, file.getFileName().toString());
        StoreFiles.putBack(file, good);
        assertThat(StoreFiles.contents(store)).containsAllEntriesOf(whole);
      }
      Path away = Files.move(store, fathom.home.resolve("away"));
      assertHeld(client, id, "are missing");
      assertHeld(client, id, "are missing");
      Files.move(away, store);

      client.resume(id, new Bounds(depth + 5, null));
      JobStatus ended = Jobs.await(client, id);
      assertThat(ended.verdict()).isEqualTo("bounded");
      assertThat(ended.progress().distinct()).isEqualTo(depth + 5);
      assertThat(ended.progress().recoveries())
          .isNotEmpty()
          .allMatch(recovery -> recovery.depth() == depth);
    }
  }

  private static void assertHeld(ClusterClient client, String id, String words) throws Exception {
    client.resume(id, Bounds.NONE);
    JobStatus job = Jobs.await(client, id);
    assertThat(job.state()).isEqualTo(JobState.PAUSED);
    assertThat(job.note()).startsWith("held: ").contains(words);
  }

  @Test
  @Tag("slow")
  void aBatchStopsAndTheNextAttemptGoesOn() throws Exception {
    try (var hosts = new Hosts(fathom)) {
      assertThat(batch(hosts, "a", 10)).isZero();
      Path store = fathom.home.resolve("store");
      Path file = StoreFiles.last(store, ".visited");
      byte[] good = StoreFiles.Harm.MISSING.apply(file);
      Map<Path, String> before = StoreFiles.contents(file.getParent().getParent());

      assertThat(batch(hosts, "b", 20)).isEqualTo(20);
      assertThat(fathom.read("message")).contains(file.getFileName().toString(), "is missing");
      assertThat(StoreFiles.contents(file.getParent().getParent())).isEqualTo(before);

      StoreFiles.putBack(file, good);
      // The job is found even without the entries that name it.
      Files.move(store.resolve("batch"), fathom.home.resolve("away"));
      assertThat(batch(hosts, "c", 20)).isZero();
      Fathom.Ended stored = hosts.run("result", "--from", "store", "--json", "result.json");
      Quadrant.assertExact(stored, 20);
      assertThat(stored.result().at("/recoveries/0/depth").asInt()).isEqualTo(10);
    }
  }

  private int batch(Hosts hosts, String key, int depth) throws Exception {
    String listen = "127.0.0.1:" + Hosts.freePort();
    hosts.start("worker-" + key, "worker", "--threads=1", "--cluster=http://" + listen);
    return hosts
        .start(
            "batch-" + key,
            "batch",
            Quadrant.spec(fathom),
            "--max-depth=" + depth,
            "--listen=" + listen,
            "--checkpoints=store",
            "--termination-log=message",
            "--idempotency-key=" + key)
        .waitFor();
  }
}
