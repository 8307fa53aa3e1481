package fathom.cli.local;

import fathom.coordinator.Team;
import fathom.coordinator.cluster.ClusterTeam;
import fathom.protocol.wire.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The worker processes of {@code check --nodes}, and their coordinator's node, on loopback. */
public final class LocalCluster implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  /** Generous, since many JVMs may have to start on few cores. */
  private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(10);

  private final Launch launch;
  private final Path folder;
  private final List<WorkerProcess> workers = new ArrayList<>();
  private final CompletableFuture<ClusterTeam> team;

  /** Starts the coordinator's node in the background. */
  public LocalCluster(Launch launch, Path folder) {
    this.launch = launch;
    this.folder = folder;
    team = CompletableFuture.supplyAsync(() -> new ClusterTeam(HOST, Node.PATIENCE));
  }

  /** Starts the workers, and does not wait for them. */
  public void start(int nodes, int threads, boolean directReads) throws IOException {
    for (int number = 1; number <= nodes; number++) {
      var arguments = new LocalWorker.Arguments(threads, number, folder, directReads);
      workers.add(new WorkerProcess(launch, arguments, this::lose));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If the node does not start, gather says so.
  private void lose(String message) {
    team.thenAccept(started -> started.lose(message));
  }

  /** Waits until every worker has joined. */
  public Team gather() throws IOException, InterruptedException {
    ClusterTeam joined = team.join();
    for (WorkerProcess worker : workers) {
      worker.invite(joined.contact());
    }
    joined.gather(workers.stream().map(WorkerProcess::name).toList(), JOIN_TIMEOUT);
    return joined;
  }

  /** Ends the workers and waits until they are gone. The coordinator's node ends with the JVM. */
  @Override
  public void close() {
    for (WorkerProcess worker : workers) {
      if (launch.isTraining()) {
        worker.dismiss();
      } else {
        worker.kill();
      }
    }
    workers.forEach(WorkerProcess::awaitExit);
  }
}
