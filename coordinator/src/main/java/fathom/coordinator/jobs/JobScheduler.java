package fathom.coordinator.jobs;

import fathom.coordinator.cluster.ClusterTransport;
import fathom.model.Problem;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.storage.Retry;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Gives the cluster to one job after another. */
public final class JobScheduler {
  private static final long RETRY_MILLIS = 5000;

  private final JobQueue queue;
  private final JobStore stores;
  private final ClusterTransport transport;
  private final Consumer<String> log;

  /**
   * Epochs rise from job to job, so that a worker that wakes from a stall in one cannot be taken
   * for a worker of the next. The clock carries that across a restart.
   */
  private long leastEpoch = System.currentTimeMillis();

  public JobScheduler(
      JobQueue queue, JobStore stores, ClusterTransport transport, Consumer<String> log) {
    this.queue = queue;
    this.stores = stores;
    this.transport = transport;
    this.log = log;
  }

  /** Runs jobs until the queue is closed. */
  public void serve() throws InterruptedException {
    transport.endJob(false);
    while (true) {
      JobExecution execution =
          retrying(() -> Optional.ofNullable(queue.begin(this::open))).orElse(null);
      if (execution == null) {
        return;
      }
      Result result = complete(execution);
      leastEpoch = Math.max(leastEpoch, execution.epoch()) + 1;
      // A JVM that has run out of memory, for one, is not fit for another job.
      transport.endJob(result.verdict().equals(Verdict.FAILED));
      retrying(
          () -> {
            conclude(execution, result);
            return true;
          });
    }
  }

  private JobExecution open(JobRecord record) throws IOException {
    var execution =
        new JobExecution(record, queue.files, stores.storeOf(record.id()), transport, leastEpoch);
    transport.beginJob();
    return execution;
  }

  private void conclude(JobExecution execution, Result result) throws IOException {
    try {
      queue.conclude(execution, result);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      boolean isTraceAtFault = fault instanceof OutOfMemoryError && !result.traces().isEmpty();
      queue.conclude(
          execution,
          isTraceAtFault
              ? result.withoutTraces("it does not fit in the coordinator's memory")
              : failure(fault));
    }
  }

  /** A job that crashes the coordinator must not do so again at every start. */
  private static Result failure(Throwable fault) {
    var problem = new Problem("internal error in the coordinator: " + fault, null, List.of());
    return Result.unsearched(Verdict.FAILED, problem);
  }

  private static Result complete(JobExecution execution) throws InterruptedException {
    try {
      return execution.complete();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      Result soFar = execution.soFar();
      return soFar.violations().isEmpty()
          ? failure(fault)
          : soFar.withoutTraces("the coordinator failed with " + fault);
    }
  }

  /** A full disk holds the queue, and loses no result. */
  private <T> T retrying(Retry.Operation<T> operation) throws InterruptedException {
    return Retry.every(
        RETRY_MILLIS,
        operation,
        failure ->
            log.accept("cannot write a job's record, and will try again: " + failure.cause()));
  }
}
