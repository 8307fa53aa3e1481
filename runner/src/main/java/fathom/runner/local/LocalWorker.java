package fathom.runner.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.Explorer;
import fathom.protocol.Verdict;
import fathom.tla.parse.FrontEnd;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ActorSystems;
import fathom.worker.Worker;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.node.JobModels;
import fathom.worker.node.LaunchSettings;
import fathom.worker.node.WorkerNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The entry point of a worker process of {@code check --nodes}. Its standard input is a pipe from
 * the parent, which writes the coordinator's address there. The pipe closes however the parent
 * ends, even by {@code kill -9}; the worker then deletes the run's working files and exits. On
 * SIGTERM it asks to hand its shards over, and the parent ends it when that is done.
 */
public final class LocalWorker {
  private LocalWorker() {}

  /** What the parent tells a worker. The launch script reads the threads too, so they are first. */
  record Arguments(int threads, int number, Path folder, boolean directReads) {
    static Arguments parse(String[] args) {
      return new Arguments(
          Integer.parseInt(args[0]),
          Integer.parseInt(args[1]),
          Path.of(args[2]),
          Boolean.parseBoolean(args[3]));
    }

    List<String> toList() {
      return List.of("" + threads, "" + number, folder.toString(), "" + directReads);
    }

    String name() {
      return "worker " + number;
    }

    Path dir() {
      return folder.resolve("worker-" + number);
    }
  }

  public static void main(String[] args) throws IOException {
    Arguments arguments = Arguments.parse(args);
    var contact = new CompletableFuture<String>();
    var orphaned = new CompletableFuture<Void>();
    new Thread(
            null, () -> serve(arguments, contact, orphaned), "fathom-worker", Explorer.STACK_BYTES)
        .start();
    try (var parent = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      parent.lines().forEach(contact::complete);
    } finally {
      ScratchDirectory.delete(arguments.folder());
      orphaned.complete(null);
      System.exit(0);
    }
  }

  private static void serve(
      Arguments arguments, CompletableFuture<String> contact, CompletableFuture<Void> orphaned) {
    Worker.Options options =
        LaunchSettings.current()
            .workerOptions(arguments.dir(), arguments.threads(), arguments.directReads());
    try (var node = new WorkerNode(arguments.name(), Endpoint.loopback(), ActorSystems.PATIENCE)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> leave(node, orphaned), "fathom-leave"));
      NettyExchange exchange = NettyExchange.listen(Endpoint.loopback());
      var worker =
          new Worker(
              options,
              exchange,
              (job, printer) -> JobModels.compile(FrontEnd.parse(job.sources()), job, printer));
      node.serve(contact.join(), exchange.address(), worker::handle, worker::supersede);
    } catch (Throwable fault) {
      // The parent shows the user the first line of this, and the rest only when debugging.
      fault.printStackTrace(System.err);
    } finally {
      Runtime.getRuntime().halt(Verdict.FAILED.exitCode());
    }
  }

  private static void leave(WorkerNode node, CompletableFuture<Void> orphaned) {
    if (!orphaned.isDone() && node.askToLeave()) {
      orphaned.join();
    }
  }
}
