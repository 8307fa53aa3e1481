package fathom.cli;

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

/**
 * Plays a coordinator, a worker and a client in one JVM, so that the launcher can archive the
 * classes that any of them loads. Its arguments are a small spec and an empty folder.
 */
public final class Rehearsal {
  private static final long GIVE_UP_MILLIS = 120_000;

  private Rehearsal() {}

  public static void main(String[] args) throws InterruptedException {
    start(() -> play(args[0], Path.of(args[1]))).join(GIVE_UP_MILLIS);
    System.exit(0);
  }

  private static int play(String spec, Path folder) throws Exception {
    CertificateAuthority.create(folder);
    var credentials = Credentials.read(CertificateRole.COORDINATOR.fileIn(folder));
    var coordinator =
        new CoordinatorProcess(
            new NodeConfig(folder.resolve("coordinator"), null, 0, credentials, false),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            null,
            ActorSystems.PATIENCE,
            Version.number());
    List<String> cluster = List.of("--cluster", coordinator.url(), "--credentials", "" + folder);
    start(
        () -> {
          coordinator.serve();
          return 0;
        });
    start(() -> new WorkerCommand().run(Arguments.join(cluster, List.of("--dir", "" + folder))));
    new SubmitCommand().run(Arguments.join(cluster, List.of(spec, "--wait")));
    JobCommand.JOBS.run(cluster);
    var client =
        new ClusterClient(
            new ApiConnection(
                URI.create(coordinator.url()),
                Credentials.read(CertificateRole.CLIENT.fileIn(folder))));
    String id = client.jobs().jobs().get(0).id();
    return JobCommand.STATUS.run(
        Arguments.join(cluster, List.of(id, "--json", "" + folder.resolve("status"))));
  }

  private static Thread start(Callable<Integer> part) {
    var thread = new Thread(null, new FutureTask<>(part), "fathom-rehearsal", Explorer.STACK_BYTES);
    thread.start();
    return thread;
  }
}
