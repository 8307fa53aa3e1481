package fathom.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** The processes of a standing cluster, started by the real command. Each has a log of its own. */
final class Hosts implements AutoCloseable {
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

  /** Starts a process whose folder is {@code name}, and whose log is {@code name.log}. */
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
