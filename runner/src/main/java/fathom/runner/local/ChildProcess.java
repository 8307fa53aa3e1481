package fathom.runner.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.report.text.TextFormat;
import fathom.worker.node.LaunchSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The process of one {@link LocalWorker}, as its parent sees it. */
final class ChildProcess {
  private static final int KILLED_EXIT_CODE = 128 + 9;

  private final String name;
  private final Process process;
  private final PrintStream input;

  /** Starts the process. When it ends, for whatever reason, {@code onExit} is told how. */
  ChildProcess(LaunchSettings launch, LocalWorker.Arguments arguments, Consumer<String> onExit)
      throws IOException {
    name = arguments.name();
    List<String> command = new ArrayList<>();
    command.addAll(List.of("bash", launch.script(), "--local-worker", "" + launch.memoryBytes()));
    command.addAll(arguments.toList());
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    input = new PrintStream(process.getOutputStream(), true, UTF_8);
    var watcher = new Thread(() -> onExit.accept(watch()), "fathom-watch-" + arguments.number());
    watcher.setDaemon(true);
    watcher.start();
  }

  /** Tells the worker where its coordinator is. One that cannot be told has exited. */
  void sendContact(String contact) {
    input.println(contact);
  }

  void kill() {
    process.destroyForcibly();
  }

  void awaitExit() {
    process.onExit().join();
  }

  /** Reads the worker's output until it exits. It prints only if something has gone wrong. */
  private String watch() {
    String lastError = "";
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (LaunchSettings.isDebugging()) {
          System.err.println(name + ": " + TextFormat.line(line));
        }
        // The lines of a stack trace are indented.
        if (!line.isEmpty() && !Character.isWhitespace(line.charAt(0))) {
          lastError = ": " + line;
        }
      }
      int code = process.waitFor();
      return code == KILLED_EXIT_CODE
          ? name + " was killed, perhaps by the system for want of memory"
          : name + " ended with exit code " + code + lastError;
    } catch (IOException | InterruptedException e) {
      return name + " is out of reach: " + e.getMessage();
    }
  }
}
