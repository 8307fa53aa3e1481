package fathom.worker.node;

import fathom.model.Explorer;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.storage.Store;
import fathom.tla.parse.FrontEnd;
import fathom.transport.Endpoint;
import fathom.worker.Worker;
import fathom.worker.exchange.Exchange;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;

/**
 * A worker that has a process to itself, in {@code check --nodes} or in a standing cluster. The two
 * differ only in how they learn of the coordinator, and in what they do once the worker has ended.
 */
public final class WorkerProcess {
  /** How long a worker that is asked to end waits to hand its shards over. */
  static final Duration HANDOVER_TIME = Duration.ofMinutes(5);

  private static final long LEAVE_INTERVAL_MILLIS = 500;

  private final WorkerNode node;
  private final Exchange exchange;
  private final Worker worker;

  /**
   * Opens the control port.
   *
   * @param suspectAfter how long another node may be silent before this one suspects it
   * @param stores opens the checkpoint store at a location
   * @param allowsJava whether it runs the classes that come with a job
   */
  public WorkerProcess(
      String name,
      Endpoint control,
      Duration suspectAfter,
      Exchange exchange,
      Worker.Options options,
      Function<String, Store> stores,
      boolean allowsJava)
      throws IOException {
    this.exchange = exchange;
    node = new WorkerNode(name, control, suspectAfter);
    worker =
        new Worker(
            options,
            exchange,
            (job, printer) ->
                JobModels.compile(FrontEnd.parse(job.sources(), allowsJava), job, printer),
            stores);
  }

  /**
   * Joins a coordinator and carries out its commands, on a new thread. The result completes when
   * the coordinator has removed this worker from the cluster, or with the fault that ended it.
   *
   * @param afterJob runs when a job has been dropped, before the coordinator hears of that
   */
  public CompletableFuture<Void> serve(String contact, Runnable afterJob) {
    Function<Command, Report> handler =
        command -> {
          Report report = worker.handle(command);
          if (command instanceof Command.Finish) {
            afterJob.run();
          }
          return report;
        };
    var ended = new CompletableFuture<Void>();
    Runnable serving =
        () -> {
          try {
            node.serve(contact, exchange.address(), handler, worker::supersede);
            ended.complete(null);
          } catch (Throwable fault) {
            ended.completeExceptionally(fault);
          }
        };
    var thread = new Thread(null, serving, "fathom-worker", Explorer.STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    return ended;
  }

  /** Asks to hand the shards over and leave. Returns false if the worker has never joined. */
  public boolean askToLeave() {
    return node.askToLeave();
  }

  /** Waits a limited time to be dismissed, and repeats the request in case it was lost. */
  void awaitDismissal(Future<?> dismissed) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + HANDOVER_TIME.toNanos();
    while (!dismissed.isDone() && askToLeave() && System.nanoTime() - deadlineNanos < 0) {
      Thread.sleep(LEAVE_INTERVAL_MILLIS);
    }
  }

  /** Ends the current job and deletes its files. */
  void dropJob() {
    worker.close();
  }
}
