package fathom.runner.standing;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.remote.ClusterClient;
import fathom.testing.Await;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.node.RelayStore;
import fathom.worker.resource.WorkDirectory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoint files that go through a coordinator, and wait for longer than its idle time-out. */
@Timeout(180)
class RelayTest {
  private static final Duration IDLE = Duration.ofMillis(500);
  private static final int ITEM_BYTES = 300_000;

  /** Enough to fill the sockets' buffers, so that the coordinator waits for the reader. */
  private static final int ITEMS = 60;

  @TempDir Path dir;
  private CoordinatorProcess coordinator;
  private boolean isSecure;

  @AfterEach
  void end() throws IOException {
    coordinator.stop();
    coordinator.close();
  }

  @ParameterizedTest(name = "TLS: {0}")
  @ValueSource(booleans = {false, true})
  void aSilentTransferLastsAsLongAsItsJob(boolean usesTls) throws Exception {
    start(usesTls);
    var client = new ClusterClient(connection(CertificateRole.CLIENT));
    String id = Jobs.submit(client, Jobs.job(Jobs.ENDLESS, 1));
    Jobs.awaitThat(() -> client.status(id).note().contains("0 of 1 workers"));
    Path data = dir.resolve("c/checkpoints/" + id + "/data");
    var store = new RelayStore(connection(CertificateRole.WORKER), "/elsewhere/" + id);
    // The job may not have opened its store yet, and would take a file of a real epoch with no log
    // for damage.
    var site = new CheckpointLocation(store.location(), "log/none");
    // A worker that has no room to stage its files sends them as it writes.
    var full = new WorkDirectory(Files.createFile(dir.resolve("no directory")), false);
    var files = new CheckpointFiles(store, site, 0, 0, full);

    ChunkWriter level = new ChunkWriter(files, "level");
    write(level, 0, 2);
    Await.until(() -> Files.exists(data.resolve("0-0-0.level")));
    outwaitTimeout();
    write(level, 2, ITEMS);
    Extent extent = level.endExtent();
    outwaitTimeout();
    level.finish();

    try (var source = ReadAhead.of(new Downloads(files, 0), Stream.of(extent))) {
      var in = new ChunkReader(source, extent);
      for (int i = 0; i < ITEMS; i++) {
        assertThat(Arrays.equals(in.nextBytes(), item(i))).as("item %s", i).isTrue();
        if (i == 0) {
          outwaitTimeout();
        }
      }
      assertThat(in.hasNext()).isFalse();
    }

    ChunkWriter unwanted = new ChunkWriter(files, "visited");
    write(unwanted, 0, 2);
    Await.until(() -> Files.exists(data.resolve("0-0-1.visited")));
    client.pause(id);
    Jobs.await(client, id);
    coordinator.server().setIdleTimeout(IDLE);
    Await.until(() -> Files.notExists(data.resolve("0-0-1.visited")));
    unwanted.abandon();
  }

  /** Shortens the time-out of the open connections alone, so that no request has to be quick. */
  private void outwaitTimeout() throws InterruptedException {
    coordinator.server().setIdleTimeout(IDLE);
    Thread.sleep(IDLE.multipliedBy(5).toMillis() / 2);
  }

  private void start(boolean usesTls) throws Exception {
    isSecure = usesTls;
    if (usesTls) {
      CertificateAuthority.create(dir.resolve("keys"));
    }
    var config =
        new NodeConfig(dir.resolve("c"), null, 0, credentials(CertificateRole.COORDINATOR), false);
    var address = new InetSocketAddress("127.0.0.1", 0);
    coordinator = new CoordinatorProcess(config, address, null, ActorSystems.SUSPECT_AFTER, "1");
    Jobs.serve(coordinator);
  }

  private Credentials credentials(CertificateRole role) throws IOException {
    return isSecure ? Credentials.read(role.fileIn(dir.resolve("keys"))) : null;
  }

  private ApiConnection connection(CertificateRole role) throws IOException {
    return new ApiConnection(URI.create(coordinator.url()), credentials(role));
  }

  private static void write(ChunkWriter out, int from, int to) {
    for (int i = from; i < to; i++) {
      out.room(Integer.BYTES + ITEM_BYTES).putInt(ITEM_BYTES).put(item(i));
    }
  }

  private static byte[] item(int number) {
    byte[] bytes = new byte[ITEM_BYTES];
    Arrays.fill(bytes, (byte) number);
    return bytes;
  }
}
