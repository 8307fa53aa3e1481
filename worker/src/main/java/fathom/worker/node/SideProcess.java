package fathom.worker.node;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import fathom.protocol.Verdict;
import fathom.report.progress.OperatorLog;
import fathom.report.text.TextFormat;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A worker's child process, in which small jobs run beside the worker's own. It is the same command
 * with a slice of the memory, and joins the cluster by itself. So the two share nothing that a job
 * could exhaust, and either can start a new JVM while the other's job goes on.
 */
final class SideProcess {
  private static final int WNOHANG = 1;
  private static final long POLL_MILLIS = 250;

  /** Java's own handles take an ended child of an earlier JVM for a live one, and never reap it. */
  private final Function waitpid = Function.getFunction(Platform.C_LIBRARY_NAME, "waitpid");

  private final List<String> command;
  private final Path pidFile;
  private int pid;
  private boolean isEnding;

  /**
   * Takes over the side process that an earlier JVM of this process has started, if there is one.
   */
  SideProcess(LaunchSettings launch, List<String> commandLine, Path dir) {
    command = new ArrayList<>(List.of("bash", launch.script()));
    command.addAll(arguments(ProcessHandle.current().pid(), commandLine));
    pidFile = dir.resolve("fathom-side.pid");
    try {
      pid = Integer.parseInt(Files.readString(pidFile));
    } catch (IOException | NumberFormatException none) {
      pid = 0;
    }
  }

  /** What the start script needs to run a worker's command line as its side process. */
  static List<String> arguments(long workerPid, List<String> commandLine) {
    List<String> words = new ArrayList<>(List.of("--side", Long.toString(workerPid)));
    words.addAll(commandLine);
    return words;
  }

  /** Is called in the side process, and ends it when its worker ends, even by {@code kill -9}. */
  static void endWithWorker(long workerPid) {
    Runnable watch =
        () -> {
          try {
            while (ProcessHandle.current()
                .parent()
                .filter(it -> it.pid() == workerPid)
                .isPresent()) {
              Thread.sleep(POLL_MILLIS);
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
          Runtime.getRuntime().halt(Verdict.FAILED.exitCode());
        };
    var thread = new Thread(watch, "fathom-parent");
    thread.setDaemon(true);
    thread.start();
  }

  synchronized void startUnlessRunning() {
    if (isEnding || isRunning()) {
      return;
    }
    try {
      pid =
          (int)
              new ProcessBuilder(command)
                  .inheritIO()
                  .redirectInput(new File("/dev/null"))
                  .start()
                  .pid();
      Files.writeString(pidFile, Integer.toString(pid));
    } catch (IOException e) {
      OperatorLog.line("cannot start the side process: " + TextFormat.reason(e));
    }
  }

  /** A number from an earlier worker in this directory is no child's, and so is not running. */
  private synchronized boolean isRunning() {
    return pid > 0 && waitpid.invokeInt(new Object[] {pid, null, WNOHANG}) == 0;
  }

  /** Has it hand its job over and end. */
  synchronized void askToEnd() {
    isEnding = true;
    if (isRunning()) {
      ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
    }
  }

  void awaitEnd(Duration most) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + most.toNanos();
    while (isRunning() && System.nanoTime() - deadlineNanos < 0) {
      Thread.sleep(POLL_MILLIS / 5);
    }
  }
}
