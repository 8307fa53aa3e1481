package fathom.coordinator.node;

import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.api.ApiServer;
import fathom.coordinator.api.RevokedUsers;
import fathom.coordinator.api.WorkerRegistry;
import fathom.coordinator.cluster.ClusterTransport;
import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.jobs.JobRunner;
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
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The process of {@code fathom coordinator}. */
public final class CoordinatorProcess implements AutoCloseable {
  /** How long its end waits for the running jobs' checkpoints. */
  private static final Duration STOP_TIME = Duration.ofMinutes(5);

  private final LockedDirectory lock;
  private final Endpoint control;
  private final Duration suspectAfter;
  private final JobQueue queue;
  private final JobStore jobStore;
  private final WorkerRegistry registry;
  private final ApiServer server;
  private final String url;
  private final String store;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean isServing;

  /** Makes the coordinator of a standing cluster. */
  public CoordinatorProcess(
      NodeConfig config,
      InetSocketAddress listen,
      @Nullable String checkpoints,
      Duration suspectAfter,
      String version)
      throws IOException {
    this(config, listen, checkpoints, suspectAfter, version, false);
  }

  /**
   * Reads the job records and serves the API. Jobs are accepted from now on, but none runs yet.
   *
   * @param checkpoints null for a directory inside the coordinator's own
   * @param suspectAfter how long a worker may be silent before it is suspected
   * @param isBatch whether it serves a {@link BatchProcess}, and so takes no jobs from users and
   *     remembers none from an earlier start
   */
  public CoordinatorProcess(
      NodeConfig config,
      InetSocketAddress listen,
      @Nullable String checkpoints,
      Duration suspectAfter,
      String version,
      boolean isBatch)
      throws IOException {
    String host = listen.getHostString();
    Endpoint api =
        config.endpoint(host, listen.getPort(), CertificateRole.CLIENT, CertificateRole.WORKER);
    control = config.endpoint(host, config.controlPort(), CertificateRole.WORKER);
    this.suspectAfter = suspectAfter;
    lock = LockedDirectory.claim(config.dir(), TextFormat::reason);
    Path records = config.dir().resolve(isBatch ? "fathom-batch" : "jobs");
    if (isBatch) {
      LockedDirectory.deleteTree(records);
    }
    queue = new JobQueue(records, new JobDocuments(version), OperatorLog::line);
    if (isBatch) {
      queue.seal();
    }
    String own = config.dir().resolve("checkpoints").toAbsolutePath().toString();
    boolean keepsCopies = checkpoints != null && !isBatch;
    store = requireNonNullElse(checkpoints, own);
    jobStore = new JobStore(store, keepsCopies, queue, OperatorLog::line);
    registry = new WorkerRegistry(version, suspectAfter, OperatorLog::line);
    if (isBatch) {
      registry.forgoSides();
    }
    String home = config.dir().toAbsolutePath().toString();
    var revoked =
        new RevokedUsers(
            checkpoints == null || checkpoints.equals(home)
                ? List.of(home)
                : List.of(home, checkpoints));
    server = new ApiServer(api, queue, jobStore, registry, revoked);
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

  WorkerRegistry registry() {
    return registry;
  }

  /** Admits workers, and runs jobs until {@link #stop}. */
  public void serve() throws IOException, InterruptedException {
    isServing = true;
    var copier = new Thread(this::copyJobs, "fathom-job-store");
    copier.setDaemon(true);
    try (var transport = new ClusterTransport(control, suspectAfter)) {
      transport.onEnd(queue::close);
      copier.start();
      registry.open(transport);
      OperatorLog.line("the coordinator is ready at " + url);
      new JobRunner(queue, jobStore, transport, registry, OperatorLog::line).serve();
      if (transport.hasEnded()) {
        throw new IOException("the coordinator's control channel has failed");
      }
    } finally {
      copier.interrupt();
      ended.countDown();
    }
  }

  private void copyJobs() {
    try {
      jobStore.serve();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has each running job leave a checkpoint, from which the next start goes on. */
  public void stop() {
    queue.close();
    try {
      if (isServing && !ended.await(STOP_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
        OperatorLog.line(
            "a running job has left no checkpoint in time, and will go on from its last");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      server.close();
    }
  }
}
