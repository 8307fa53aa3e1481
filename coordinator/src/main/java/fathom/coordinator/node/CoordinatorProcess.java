package fathom.coordinator.node;

import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.api.ApiServer;
import fathom.coordinator.api.WorkerRegistry;
import fathom.coordinator.cluster.ClusterTransport;
import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.jobs.JobScheduler;
import fathom.coordinator.jobs.JobStore;
import fathom.report.progress.OperatorLog;
import fathom.report.text.TextFormat;
import fathom.storage.LockedDirectory;
import fathom.transport.Endpoint;
import fathom.transport.NodeConfig;
import fathom.transport.tls.CertificateRole;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The process of {@code fathom coordinator}. */
public final class CoordinatorProcess implements AutoCloseable {
  /** How long its end waits for the running job's checkpoint. */
  private static final Duration STOP_TIME = Duration.ofMinutes(5);

  private final LockedDirectory folder;
  private final Endpoint control;
  private final Duration patience;
  private final JobQueue queue;
  private final JobStore archive;
  private final WorkerRegistry door;
  private final ApiServer server;
  private final String url;
  private final String store;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean isServing;

  /**
   * Reads the records and serves the API. Jobs are taken from now on, but none runs yet.
   *
   * @param checkpoints null for a folder inside the coordinator's own
   * @param patience how long a worker may be silent before it is suspected
   */
  public CoordinatorProcess(
      NodeConfig premises,
      InetSocketAddress listen,
      @Nullable String checkpoints,
      Duration patience,
      String version)
      throws IOException {
    this(premises, listen, checkpoints, patience, version, false);
  }

  /**
   * Makes the coordinator of a cluster, or of a {@link BatchProcess}.
   *
   * @param isBatch whether it takes no jobs from users, and remembers none from an earlier start
   */
  public CoordinatorProcess(
      NodeConfig premises,
      InetSocketAddress listen,
      @Nullable String checkpoints,
      Duration patience,
      String version,
      boolean isBatch)
      throws IOException {
    String host = listen.getHostString();
    Endpoint api =
        premises.endpoint(host, listen.getPort(), CertificateRole.CLIENT, CertificateRole.WORKER);
    control = premises.endpoint(host, premises.controlPort(), CertificateRole.WORKER);
    this.patience = patience;
    folder = LockedDirectory.claim(premises.dir(), TextFormat::reason);
    Path records = premises.dir().resolve(isBatch ? "fathom-batch" : "jobs");
    if (isBatch) {
      LockedDirectory.deleteTree(records);
    }
    queue = new JobQueue(records, new JobDocuments(version), OperatorLog::line);
    if (isBatch) {
      queue.seal();
    }
    String own = premises.dir().resolve("checkpoints").toAbsolutePath().toString();
    boolean keepsCopies = checkpoints != null && !isBatch;
    store = requireNonNullElse(checkpoints, own);
    archive = new JobStore(store, keepsCopies, queue, OperatorLog::line);
    door = new WorkerRegistry(version, patience, OperatorLog::line);
    server = new ApiServer(api, queue, archive, door);
    String scheme = api.tls() == null ? "http" : "https";
    url = scheme + "://" + Endpoint.bracketed(api.advertised()) + ":" + server.port();
  }

  public String url() {
    return url;
  }

  /** Where its checkpoints are. */
  public String store() {
    return store;
  }

  public ApiServer server() {
    return server;
  }

  JobQueue queue() {
    return queue;
  }

  WorkerRegistry door() {
    return door;
  }

  /** Lets workers in, and runs jobs until {@link #stop}. */
  public void serve() throws IOException, InterruptedException {
    isServing = true;
    var archivist = new Thread(this::keepArchive, "fathom-archive");
    archivist.setDaemon(true);
    try (var team = new ClusterTransport(control, patience)) {
      team.onEnd(queue::close);
      archivist.start();
      door.open(team);
      OperatorLog.line("the coordinator is ready at " + url);
      new JobScheduler(queue, archive, team, OperatorLog::line).serve();
      if (team.hasEnded()) {
        throw new IOException("the coordinator's control channel has failed");
      }
    } finally {
      archivist.interrupt();
      ended.countDown();
    }
  }

  private void keepArchive() {
    try {
      archive.serve();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has the running job leave a checkpoint, from which the next start goes on. */
  public void stop() {
    queue.close();
    try {
      if (isServing && !ended.await(STOP_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
        OperatorLog.line(
            "the running job has left no checkpoint in time, and will go on from its last");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws IOException {
    try (folder) {
      server.close();
    }
  }
}
