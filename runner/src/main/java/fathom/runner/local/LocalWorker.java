package fathom.runner.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import fathom.protocol.Verdict;
import fathom.storage.Stores;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ActorSystems;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.node.LaunchSettings;
import fathom.worker.node.WorkerProcess;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * The entry point of a {@link WorkerProcess} of {@code check --nodes}. Its standard input is a pipe
 * from the parent, which writes the coordinator's address there. The pipe closes however the parent
 * ends, even by {@code kill -9}; the worker then deletes the run's working files and exits. On
 * SIGTERM it asks to hand its shards over, and the parent ends it when that is done.
 */
public final class LocalWorker {
  private LocalWorker() {}

  /** What the parent tells a worker. The launch script reads the threads too, so they are first. */
  record Arguments(int threads, int number, Path runDirectory, boolean directReads) {
    static Arguments parse(String[] args) {
      return new Arguments(
          Integer.parseInt(args[0]),
          Integer.parseInt(args[1]),
          Path.of(args[2]),
          Boolean.parseBoolean(args[3]));
    }

    List<String> toList() {
      return List.of("" + threads, "" + number, runDirectory.toString(), "" + directReads);
    }

    String name() {
      return "worker " + number;
    }

    Path dir() {
      return runDirectory.resolve("worker-" + number);
    }
  }

  public static void main(String[] args) {
    Arguments arguments = Arguments.parse(args);
    var contact = new CompletableFuture<String>();
    var orphaned = new CompletableFuture<Void>();
    new Thread(() -> serve(arguments, contact, orphaned), "fathom-start").start();
    try {
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(contact::complete);
    } finally {
      ScratchDirectory.delete(arguments.runDirectory());
      orphaned.complete(null);
      System.exit(0);
    }
  }

  private static void serve(
      Arguments arguments, CompletableFuture<String> contact, CompletableFuture<Void> orphaned) {
    try {
      var process =
          new WorkerProcess(
              arguments.name(),
              Endpoint.loopback(),
              ActorSystems.SUSPECT_AFTER,
              NettyExchange.listen(Endpoint.loopback()),
              LaunchSettings.current()
                  .workerOptions(arguments.dir(), arguments.threads(), arguments.directReads()),
              Stores::at,
              // Its only job is its parent's, which has Java code only if the user allows that.
              /* allowsJava= */ true);
      Runnable leave =
          () -> {
            if (!orphaned.isDone() && process.askToLeave()) {
              orphaned.join();
            }
          };
      Runtime.getRuntime().addShutdownHook(new Thread(leave, "fathom-leave"));
      process.serve(contact.join(), () -> {}).get();
    } catch (Throwable fault) {
      // The parent shows the user the first line of this, and the rest only when debugging.
      (fault instanceof ExecutionException ? requireNonNull(fault.getCause()) : fault)
          .printStackTrace(System.err);
    } finally {
      Runtime.getRuntime().halt(Verdict.FAILED.exitCode());
    }
  }
}
