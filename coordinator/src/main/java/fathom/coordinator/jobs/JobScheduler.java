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
  private final JobStore archive;
  private final ClusterTransport team;
  private final Consumer<String> log;

  /**
   * Epochs rise from job to job, so that a worker that wakes from a stall in one cannot be taken
   * for a worker of the next. The clock carries that across a restart.
   */
  private long leastEpoch = System.currentTimeMillis();

  public JobScheduler(
      JobQueue queue, JobStore archive, ClusterTransport team, Consumer<String> log) {
    this.queue = queue;
    this.archive = archive;
    this.team = team;
    this.log = log;
  }

  /** Runs jobs until the queue is closed. */
  public void serve() throws InterruptedException {
    team.endJob(false);
    while (true) {
      JobExecution turn = retrying(() -> Optional.ofNullable(queue.begin(this::open))).orElse(null);
      if (turn == null) {
        return;
      }
      Result result = complete(turn);
      leastEpoch = Math.max(leastEpoch, turn.epoch()) + 1;
      // A JVM that has run out of memory, for one, is not fit for another job.
      team.endJob(result.verdict().equals(Verdict.FAILED));
      retrying(
          () -> {
            conclude(turn, result);
            return true;
          });
    }
  }

  private JobExecution open(JobRecord record) throws IOException {
    var turn =
        new JobExecution(record, queue.files, archive.storeOf(record.id()), team, leastEpoch);
    team.beginJob();
    return turn;
  }

  private void conclude(JobExecution turn, Result result) throws IOException {
    try {
      queue.conclude(turn, result);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      boolean isTraceAtFault = fault instanceof OutOfMemoryError && !result.traces().isEmpty();
      queue.conclude(
          turn,
          isTraceAtFault
              ? result.withoutTraces("it does not fit in the coordinator's memory")
              : failure(fault));
    }
  }

  /** A job that trips the coordinator must not do so again at every start. */
  private static Result failure(Throwable fault) {
    var problem = new Problem("internal error in the coordinator: " + fault, null, List.of());
    return Result.unsearched(Verdict.FAILED, problem);
  }

  private static Result complete(JobExecution turn) throws InterruptedException {
    try {
      return turn.complete();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      Result soFar = turn.soFar();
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
