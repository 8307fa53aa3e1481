package fathom.coordinator.jobs;

import fathom.coordinator.JobEvent;
import fathom.coordinator.WorkerTransport;
import fathom.coordinator.recovery.journal.EpochNumbers;
import fathom.coordinator.sharing.ClusterScheduler;
import fathom.coordinator.sharing.SchedulerAction;
import fathom.model.Explorer;
import fathom.model.Problem;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JoinRequest;
import fathom.storage.Retry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the queue's jobs on the workers, as a {@link ClusterScheduler} divides them. One thread
 * feeds the scheduler and carries out its actions, and never waits for a disk. Each job that has
 * started has a thread of its own, so a slow store or a large result holds up no other.
 */
public final class JobRunner {
  private static final long RETRY_MILLIS = 5000;
  private static final long TICK_MILLIS = 250;

  private final JobQueue queue;
  private final JobStore stores;
  private final WorkerTransport cluster;
  private final Members members;
  private final Consumer<String> log;

  /** It is also the lock of itself and of {@link #channels}. */
  private final ClusterScheduler scheduler = new ClusterScheduler(System::nanoTime);

  /** One for each job that has a thread. */
  private final Map<String, JobChannel> channels = new HashMap<>();

  /** The clock keeps the numbers rising across a restart. */
  private final EpochNumbers epochs = new EpochNumbers(System.currentTimeMillis());

  private final AtomicBoolean hasQueueChanged = new AtomicBoolean(true);

  /** What the API knows of the workers that it has admitted. */
  public interface Members {
    /** Null if the worker's request has ended. */
    @Nullable JoinRequest find(String worker);

    void askForSide(String worker);
  }

  /**
   * Makes a runner.
   *
   * @param cluster reaches every worker, and dismisses one that is posted as lost
   */
  public JobRunner(
      JobQueue queue,
      JobStore stores,
      WorkerTransport cluster,
      Members members,
      Consumer<String> log) {
    this.queue = queue;
    this.stores = stores;
    this.cluster = cluster;
    this.members = members;
    this.log = log;
  }

  /** Runs jobs until the queue is closed, and those that were running have stopped. */
  public void serve() throws InterruptedException {
    queue.onChange(this::wake);
    while (true) {
      JobEvent event = cluster.next(TICK_MILLIS);
      synchronized (scheduler) {
        if (queue.isClosed() && channels.isEmpty()) {
          return;
        }
        accept(event);
        if (hasQueueChanged.getAndSet(false)) {
          followQueue();
        }
        scheduler.actions().forEach(this::carryOut);
        queue.show(scheduler.assignment());
      }
    }
  }

  private void wake() {
    hasQueueChanged.set(true);
    cluster.post(new JobEvent.Tick());
  }

  private void accept(JobEvent event) {
    if (event instanceof JobEvent.Joined joined) {
      JoinRequest request = members.find(joined.worker());
      if (request == null) {
        dismiss(joined.worker());
      } else {
        scheduler.join(joined, request.sideKey(), request.isSide());
      }
    } else {
      scheduler.accept(event);
    }
  }

  /** A job that has a thread is left to that thread, which removes it when it ends. */
  private void followQueue() {
    Set<String> unwanted = new HashSet<>(scheduler.jobs());
    unwanted.removeAll(channels.keySet());
    List<JobRecord> records = new ArrayList<>(queue.isClosed() ? List.of() : queue.unfinished());
    records.removeIf(record -> channels.containsKey(record.id()));
    for (JobRecord record : records) {
      if (record.state() == JobState.PAUSING || record.state() == JobState.CANCELLING) {
        // The coordinator ended before the job did. It needs no worker to come to rest.
        start(record.id());
      } else {
        unwanted.remove(record.id());
        scheduler.add(record.demand());
      }
    }
    unwanted.forEach(id -> scheduler.remove(id, false));
  }

  private void carryOut(SchedulerAction action) {
    if (action instanceof SchedulerAction.Start start) {
      start(start.job());
    } else if (action instanceof SchedulerAction.Tell tell) {
      Optional.ofNullable(channels.get(tell.job())).ifPresent(job -> job.post(tell.event()));
    } else if (action instanceof SchedulerAction.Dismiss dismissal) {
      dismiss(dismissal.worker());
    } else if (action instanceof SchedulerAction.OpenSide side) {
      members.askForSide(side.worker());
    }
  }

  private void dismiss(String worker) {
    cluster.post(new JobEvent.Lost(worker, ""));
  }

  private void start(String id) {
    var channel = new JobChannel(id, scheduler, cluster);
    channels.put(id, channel);
    // A result's values are as deeply nested as the spec makes them.
    var thread = new Thread(null, () -> run(id, channel), "fathom-job-" + id, Explorer.STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }

  private void run(String id, JobChannel channel) {
    try {
      Optional<JobExecution> begun =
          retrying(() -> Optional.ofNullable(queue.begin(id, record -> open(record, channel))));
      if (begun.isPresent()) {
        JobExecution execution = begun.get();
        Result result = complete(execution);
        release(id, result.verdict().equals(Verdict.FAILED));
        retrying(
            () -> {
              conclude(execution, result);
              return true;
            });
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      synchronized (scheduler) {
        channels.remove(id);
        release(id, false);
      }
    }
  }

  private void release(String id, boolean hasFailed) {
    synchronized (scheduler) {
      scheduler.remove(id, hasFailed);
    }
    wake();
  }

  private JobExecution open(JobRecord record, JobChannel channel) throws IOException {
    var execution =
        new JobExecution(record, queue.files, stores.storeOf(record.id()), channel, epochs);
    channel.nowAndThen(() -> compareNotes(execution));
    return execution;
  }

  /** Runs on the job's own thread, which may wait for its life cycle and for the disk. */
  private void compareNotes(JobExecution execution) {
    boolean isHung = execution.isHung();
    boolean isYetToBegin = execution.isYetToBegin();
    boolean isLarge;
    synchronized (scheduler) {
      scheduler.setHung(execution.id, isHung);
      if (isYetToBegin) {
        scheduler.setYetToBegin(execution.id);
      }
      isLarge = scheduler.isLarge(execution.id);
    }
    execution.setBehindOthers(queue.isBehindOthers(execution.id));
    if (isLarge) {
      queue.markLarge(execution.id);
    }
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

  /** A full disk holds the job, and loses no result. */
  private <T> T retrying(Retry.Operation<T> operation) throws InterruptedException {
    return Retry.every(
        RETRY_MILLIS,
        operation,
        failure ->
            log.accept("cannot write a job's record, and will try again: " + failure.cause()));
  }
}
