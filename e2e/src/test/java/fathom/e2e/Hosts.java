package fathom.e2e;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** The processes of a standing cluster, started by the real command. Each has a log of its own. */
final class Hosts implements AutoCloseable {
  private static final int FORK = Integer.getInteger("fathom.fork", 0);
  private static final AtomicInteger PORTS_TRIED = new AtomicInteger(new Random().nextInt(10_000));

  final Fathom fathom;
  private final List<Process> processes = new ArrayList<>();

  Hosts(Fathom fathom) {
    this.fathom = fathom;
  }

  /**
   * Returns a port that stays free until the test's process binds it. It is below the range from
   * which the system hands out ports, and of the two test JVMs, one has the odd ports.
   */
  static int freePort() throws IOException {
    while (true) {
      int port = 10_000 + 2 * (PORTS_TRIED.incrementAndGet() % 10_000) + FORK % 2;
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // Another program has it.
      }
    }
  }

  /** A prefix that runs a command in a mount namespace of its own, after some shell commands. */
  static List<String> withMounts(String setup) {
    return List.of("unshare", "-rm", "sh", "-c", setup + " && exec \"$@\"", "sh");
  }

  /** Starts a process whose directory is {@code name}, and whose log is {@code name.log}. */
  Process start(String name, String... arguments) throws IOException {
    return start(List.of(), name, Fathom.join(List.of(arguments), List.of("--dir", name)));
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
