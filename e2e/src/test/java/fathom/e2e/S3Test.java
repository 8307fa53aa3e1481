package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import fathom.storage.Seaweed;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.testing.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Checkpoints in a real S3 server. */
@Tag("slow")
@Timeout(600)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class S3Test {
  private Seaweed server;

  @BeforeAll
  void startServer(@TempDir Path dir) throws Exception {
    server = new Seaweed(dir);
    server.start();
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  private static String locationOf(String name) {
    return "s3://" + Seaweed.BUCKET + "/" + name;
  }

  @Test
  void aCheckGoesOnFromTheBucketAlone(@TempDir Path dir) throws Exception {
    try (Fathom fathom = commandIn(dir)) {
      String store = locationOf("deeper");
      Quadrant.assertExact(
          fathom.check(Quadrant.spec(fathom), "--checkpoints", store, "--max-depth", "40"), 40);
      Ended deeper = fathom.check("--checkpoints", store, "--resume", "--max-depth", "60");
      Quadrant.assertExact(deeper, 60);
      assertThat(deeper.result().at("/recoveries/0/depth").asInt()).isEqualTo(40);

      Ended refused = fathom.check("--checkpoints", "s3://no-such-bucket", "--resume");
      refused.assertVerdict("failed", 255);
      assertThat(refused.out()).contains("s3://no-such-bucket");
    }
  }

  @Test
  void aMissingOrShortObjectIsRefusedByNameUntilItIsBack(@TempDir Path dir) throws Exception {
    String store = locationOf("harmed");
    try (Fathom fathom = commandIn(dir);
        Store bucket = Stores.at(store)) {
      Quadrant.assertExact(
          fathom.check(Quadrant.spec(fathom), "--checkpoints", store, "--max-depth", "40"), 40);
      for (String ending : List.of(".visited", "2.json.gz")) {
        String name =
            bucket.list("").stream()
                .filter(file -> file.endsWith(ending))
                .findFirst()
                .orElseThrow();
        byte[] good = bucket.read(name);
        bucket.delete(List.of(name));
        assertRefused(fathom, bucket, name);
        bucket.create(name, Arrays.copyOf(good, good.length / 2));
        assertRefused(fathom, bucket, name);
        bucket.delete(List.of(name));
        bucket.create(name, good);
      }
      Ended deeper = fathom.check("--checkpoints", store, "--resume", "--max-depth", "60");
      Quadrant.assertExact(deeper, 60);
      assertThat(deeper.result().at("/recoveries/0/depth").asInt()).isEqualTo(40);
    }
  }

  private static void assertRefused(Fathom fathom, Store bucket, String name) throws Exception {
    List<String> before = bucket.list("");
    Ended ended = fathom.check("--checkpoints", bucket.location(), "--resume", "--max-depth", "60");
    ended.assertVerdict("failed", 255);
    assertThat(ended.out()).contains(name);
    assertThat(bucket.list("")).isEqualTo(before);
  }

  @Test
  void aServerThatStopsAnsweringHoldsTheCheck(@TempDir Path dir) throws Exception {
    try (Fathom fathom = commandIn(dir)) {
      String store = locationOf("held");
      Process process =
          fathom.startCheck(
              Quadrant.spec(fathom),
              "--checkpoints",
              store,
              "--checkpoint-every",
              "1s",
              "--nodes",
              "2");
      Await.until(() -> fathom.read("err").contains("Checkpoints are"));
      Quadrant.signal("STOP", server.process());
      try {
        Await.until(() -> fathom.read("err").contains("Held"));
      } finally {
        Quadrant.signal("CONT", server.process());
      }
      try (Store bucket = Stores.at(store)) {
        List<String> before = bucket.list("log");
        while (bucket.list("log").equals(before)) {
          Thread.sleep(100);
        }
      }
      process.destroy();
      Ended stopped = fathom.await(process);
      assertThat(stopped.result().get("recoveries")).isEmpty();
      int depth = stopped.result().get("depth").asInt() + 20;
      Quadrant.assertExact(
          fathom.check("--checkpoints", store, "--resume", "--max-depth", "" + depth), depth);
    }
  }

  private Fathom commandIn(Path dir) throws IOException {
    var fathom = new Fathom(dir);
    fathom.environment.putAll(server.environment);
    return fathom;
  }
}
