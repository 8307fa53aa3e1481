package fathom.runner.training;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.model.Explorer;
import fathom.report.Version;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.remote.ClusterClient;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs a coordinator, a worker and a client in one JVM, so that the launcher can archive the
 * classes that any of them loads.
 */
public final class TrainingRun {
  private static final long GIVE_UP_MILLIS = 120_000;

  /** A part of the run. If it fails, the archive only lacks some classes. */
  private interface Task {
    void run() throws Exception;
  }

  private TrainingRun() {}

  /**
   * Checks a small spec, with an empty directory for the files. It always returns 0.
   *
   * @param fathom runs a command line, so that the classes that read one are archived too
   */
  public static int run(String spec, Path dir, Consumer<List<String>> fathom)
      throws InterruptedException {
    start(() -> runCluster(spec, dir, fathom)).join(GIVE_UP_MILLIS);
    return 0;
  }

  private static void runCluster(String spec, Path dir, Consumer<List<String>> fathom)
      throws Exception {
    // The coordinator of `check --nodes` shares this with a plain check.
    fathom.accept(List.of("check", spec, "--max-depth=2", "--json", "" + dir.resolve("result")));
    CertificateAuthority.create(dir);
    var credentials = Credentials.read(CertificateRole.COORDINATOR.fileIn(dir));
    var coordinator =
        new CoordinatorProcess(
            new NodeConfig(dir.resolve("coordinator"), null, 0, credentials, false),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            null,
            ActorSystems.SUSPECT_AFTER,
            Version.number());
    List<String> cluster = List.of("--cluster", coordinator.url(), "--credentials", "" + dir);
    Consumer<List<String>> command =
        words -> fathom.accept(Stream.concat(words.stream(), cluster.stream()).toList());
    start(coordinator::serve);
    start(() -> command.accept(List.of("worker", "--dir", "" + dir)));
    command.accept(List.of("submit", spec, "--wait"));
    command.accept(List.of("jobs"));
    var client =
        new ClusterClient(
            new ApiConnection(
                URI.create(coordinator.url()),
                Credentials.read(CertificateRole.CLIENT.fileIn(dir))));
    String id = client.jobs().jobs().get(0).id();
    command.accept(List.of("status", id, "--json", "" + dir.resolve("status")));
  }

  private static Thread start(Task task) {
    Callable<Integer> part =
        () -> {
          task.run();
          return 0;
        };
    var thread = new Thread(null, new FutureTask<>(part), "fathom-training", Explorer.STACK_BYTES);
    thread.start();
    return thread;
  }
}
