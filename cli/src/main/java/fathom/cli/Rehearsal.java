package fathom.cli;

import fathom.cli.remote.Authority;
import fathom.cli.remote.Client;
import fathom.cli.remote.Connection;
import fathom.cli.standing.Coordinator;
import fathom.cli.standing.Premises;
import fathom.model.Explorer;
import fathom.protocol.net.Credentials;
import fathom.protocol.net.Role;
import fathom.protocol.wire.Node;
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
    Authority.create(folder);
    var credentials = Credentials.read(Role.COORDINATOR.fileIn(folder));
    var coordinator =
        new Coordinator(
            new Premises(folder.resolve("coordinator"), null, 0, credentials, false),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            null,
            Node.PATIENCE,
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
        new Client(
            new Connection(
                URI.create(coordinator.url()), Credentials.read(Role.CLIENT.fileIn(folder))));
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
