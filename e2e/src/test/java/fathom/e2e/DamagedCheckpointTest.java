package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.runner.remote.ApiConnection;
import fathom.runner.remote.ClusterClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A checkpoint with a bad file is refused by name, is left alone, and is good once that is back.
 */
@Timeout(600)
class DamagedCheckpointTest extends CommandTestBase {
  private final Graph graph =
      new Graph(new int[] {1}, n -> new int[] {2 * n % 500, (2 * n + 1) % 500});

  enum Harm {
    MISSING,
    EMPTY,
    CUT_SHORT,
    FLIPPED,
    /** A link to itself, which not even root can open. */
    CANNOT_BE_OPENED,
    /** A link to a directory, which can be opened. */
    CANNOT_BE_READ;

    /** Returns the good content. */
    byte[] strike(Path file) throws IOException {
      byte[] good = Files.readAllBytes(file);
      byte[] flipped = good.clone();
      flipped[good.length / 2] ^= 1;
      Files.delete(file);
      switch (this) {
        case MISSING -> {}
        case EMPTY -> Files.createFile(file);
        case CUT_SHORT -> Files.write(file, Arrays.copyOf(good, good.length / 2));
        case FLIPPED -> Files.write(file, flipped);
        case CANNOT_BE_OPENED -> Files.createSymbolicLink(file, file);
        case CANNOT_BE_READ -> Files.createSymbolicLink(file, file.getParent());
      }
      return good;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBadFileIsRefusedUnlessTheLastCheckpointDoesNotNeedIt(Harm harm) throws Exception {
    Path store = fathom.home.resolve("checkpoints");
    search(6);
    Map<Path, String> whole = contents(store);
    Path lastEntry = last(store, ".json.gz");
    int refusals = 0;
    for (Path file : whole.keySet()) {
      byte[] good = harm.strike(file);
      Map<Path, String> harmed = contents(store);

      Result result = search(Job.UNBOUNDED);

      if (result.verdict().equals(Verdict.FAILED)) {
        refusals++;
        assertThat(result.problem().message()).contains(store.relativize(file).toString());
        assertThat(contents(store)).isEqualTo(harmed);
        putBack(file, good);
        result = search(Job.UNBOUNDED);
      } else {
        assertThat(file).isNotEqualTo(lastEntry);
      }
      new PlainSearch(graph, Job.UNBOUNDED).assertAgrees(result);
      assertThat(result.recoveries()).singleElement().matches(recovery -> recovery.depth() == 6);
      for (Map.Entry<Path, String> saved : whole.entrySet()) {
        putBack(saved.getKey(), HexFormat.of().parseHex(saved.getValue()));
      }
    }
    assertThat(refusals).isGreaterThan(3);
  }

  @Test
  void aLostLogIsNotTakenForAnEmptyStore() throws Exception {
    Path store = fathom.home.resolve("checkpoints");
    search(6);
    // The first release wrote no receipts, so their loss as well must be noticed.
    for (String folder : List.of("log", "receipts")) {
      Files.move(store.resolve(folder), fathom.home.resolve(folder));
      Map<Path, String> before = contents(store);
      assertThat(search(Job.UNBOUNDED).problem().message()).contains("log/", "is missing");
      assertThat(contents(store)).isEqualTo(before);
    }
  }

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
      Hosts.awaitThat(() -> client.jobs() != null);
      String id = Hosts.submit(client, Hosts.job(Hosts.ENDLESS, 1));
      Hosts.awaitThat(() -> client.status(id).progress().depth() > 1);
      client.pause(id);
      int depth = Hosts.await(client, id).progress().depth();
      Path store = fathom.home.resolve("head/checkpoints").resolve(id);
      Path file = last(store, ".visited");
      Map<Path, String> whole = contents(store);

      for (Harm harm : Harm.values()) {
        byte[] good = harm.strike(file);
        assertHeld(client, id, file.getFileName().toString());
        putBack(file, good);
        assertThat(contents(store)).containsAllEntriesOf(whole);
      }
      Path away = Files.move(store, fathom.home.resolve("away"));
      assertHeld(client, id, "are missing");
      assertHeld(client, id, "are missing");
      Files.move(away, store);

      client.resume(id, new Bounds(depth + 5, null));
      JobStatus ended = Hosts.await(client, id);
      assertThat(ended.verdict()).isEqualTo("bounded");
      assertThat(ended.progress().distinct()).isEqualTo(depth + 5);
      assertThat(ended.progress().recoveries())
          .isNotEmpty()
          .allMatch(recovery -> recovery.depth() == depth);
    }
  }

  private static void assertHeld(ClusterClient client, String id, String words) throws Exception {
    client.resume(id, Bounds.NONE);
    JobStatus job = Hosts.await(client, id);
    assertThat(job.state()).isEqualTo(JobState.PAUSED);
    assertThat(job.note()).startsWith("held: ").contains(words);
  }

  @Test
  @Tag("slow")
  void aBatchStopsAndTheNextAttemptGoesOn() throws Exception {
    try (var hosts = new Hosts(fathom)) {
      assertThat(batch(hosts, "a", 10)).isZero();
      Path store = fathom.home.resolve("store");
      Path file = last(store, ".visited");
      byte[] good = Harm.MISSING.strike(file);
      Map<Path, String> before = contents(file.getParent().getParent());

      assertThat(batch(hosts, "b", 20)).isEqualTo(20);
      assertThat(fathom.read("message")).contains(file.getFileName().toString(), "is missing");
      assertThat(contents(file.getParent().getParent())).isEqualTo(before);

      putBack(file, good);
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

  private Result search(int maxDepth) throws Exception {
    Duration every = maxDepth == Job.UNBOUNDED ? RunPolicy.CHECKPOINT_EVERY : Duration.ZERO;
    var policy = new RunPolicy(every, null, 1, RunPolicy.Use.RESUME);
    Job job = ToyTeam.job("", maxDepth).withShards(4);
    return ToyTeam.search(graph, job, policy, 128 << 20, fathom.home);
  }

  private static void putBack(Path file, byte[] good) throws IOException {
    Files.deleteIfExists(file);
    Files.createDirectories(file.getParent());
    Files.write(file, good);
  }

  private static Path last(Path store, String ending) throws IOException {
    return contents(store).keySet().stream()
        .filter(file -> file.toString().endsWith(ending))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  private static Map<Path, String> contents(Path store) throws IOException {
    Map<Path, String> all = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(store)) {
      for (Path path : tree.toList()) {
        if (Files.isSymbolicLink(path)) {
          all.put(path, "a link");
        } else if (Files.isRegularFile(path)) {
          all.put(path, HexFormat.of().formatHex(Files.readAllBytes(path)));
        }
      }
    }
    return all;
  }
}
