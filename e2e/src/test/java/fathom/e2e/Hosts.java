package fathom.e2e;

import fathom.cli.Arguments;
import fathom.model.input.Sources;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.CoordinatorProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** The processes of a standing cluster, started by the real command. Each has a log of its own. */
final class Hosts implements AutoCloseable {
  /** A counter that goes on for ever, one state to a level. */
  static final String ENDLESS = "VARIABLE n\nInit == n = 1\nNext == n' = n + 1\n";

  /** A step that is never done being evaluated. */
  static final String STUCK =
      """
      VARIABLE n
      Init == n = 1
      Many == 1..2000000000
      Next == n' = IF \\A a \\in Many : \\A b \\in Many : a - b # n - 2147483647 THEN 1 ELSE 2
      """;

  final Fathom fathom;
  private final List<Process> processes = new ArrayList<>();

  Hosts(Fathom fathom) {
    this.fathom = fathom;
  }

  static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** A prefix that runs a command in a mount namespace of its own, after some shell commands. */
  static List<String> withMounts(String setup) {
    return List.of("unshare", "-rm", "sh", "-c", setup + " && exec \"$@\"", "sh");
  }

  /** A job of one module, as a client of the API would write it. */
  static Submission job(String body, int minWorkers) {
    String text = "---- MODULE M ----\nEXTENDS Integers, TLC\n" + body + "====\n";
    String config = "INIT Init NEXT Next CHECK_DEADLOCK FALSE";
    var sources = new Sources("M", Map.of("M", text), "M.cfg", config, List.of(), List.of());
    return new Submission("M.tla", sources, 0, false, minWorkers, Bounds.NONE, null, null);
  }

  /** Two counters from 0 to n: (n + 1)^2 states in 2n + 1 levels. */
  static String grid(int n) {
    return """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == (x < %1$s /\\ x' = x + 1 /\\ y' = y) \\/ (y < %1$s /\\ y' = y + 1 /\\ x' = x)
        """
        .formatted(n);
  }

  /** Has a coordinator in this process run its jobs, until it is stopped. */
  static void serve(CoordinatorProcess coordinator) {
    Callable<Void> serving =
        () -> {
          coordinator.serve();
          return null;
        };
    new Thread(new FutureTask<>(serving)).start();
  }

  static String submit(ClusterClient client, Submission job) throws Exception {
    return client.submit(job, UUID.randomUUID().toString()).id();
  }

  static JobStatus await(ClusterClient client, String id) throws Exception {
    return client.follow(id, new ClusterClient.Listener() {});
  }

  static void cancelAll(ClusterClient client) throws IOException {
    for (JobStatus job : client.jobs().jobs()) {
      if (!job.state().isAtRest()) {
        client.cancel(job.id());
      }
    }
  }

  /** Waits for a condition that cannot be asked while the coordinator is away. */
  static void awaitThat(Callable<Boolean> condition) throws InterruptedException {
    Fathom.awaitThat(
        () -> {
          try {
            return condition.call();
          } catch (Exception away) {
            return false;
          }
        });
  }

  /** Starts a process whose folder is {@code name}, and whose log is {@code name.log}. */
  Process start(String name, String... arguments) throws IOException {
    return start(List.of(), name, Arguments.join(List.of(arguments), List.of("--dir", name)));
  }

  /** Starts the command behind a prefix, such as {@code ip netns exec NAME}. */
  Process start(List<String> prefix, String name, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(List.of("bash", Build.START));
    command.addAll(arguments);
    var builder =
        new ProcessBuilder(command)
            .directory(fathom.home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(fathom.home.resolve(name + ".log").toFile()));
    builder.environment().putAll(fathom.environment);
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  String log(String name) {
    return fathom.read(name + ".log");
  }

  /** Runs a command to its end. */
  Fathom.Ended run(String... arguments) throws Exception {
    return fathom.await(fathom.start(arguments));
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    fathom.close();
  }
}
