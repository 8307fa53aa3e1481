package fathom.coordinator;

import fathom.coordinator.recovery.journal.EpochNumbers;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.WorkerStatus;
import fathom.storage.Store;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Drives a job's {@link Lifecycle} over a {@link WorkerTransport}, by the real clock. Other threads
 * may read its status.
 */
public final class JobDriver {
  private static final long TICK_MILLIS = 100;

  private final WorkerTransport transport;
  private final Journal journal;
  private final Lifecycle lifecycle;

  /** Held for each event, and so also while the store is slow. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile RunStatus status;
  private volatile long epoch;

  /**
   * Makes a run. Whoever made the store closes it.
   *
   * @param leastEpoch above every epoch that its workers have had for other jobs
   */
  public JobDriver(
      Job job, RunPolicy policy, Store store, WorkerTransport transport, long leastEpoch) {
    this(job, policy, store, transport, leastEpoch, System::nanoTime);
  }

  /** Makes a run by another clock. */
  public JobDriver(
      Job job,
      RunPolicy policy,
      Store store,
      WorkerTransport transport,
      long leastEpoch,
      LongSupplier clockNanos) {
    this.transport = transport;
    journal = new Journal(store, job, () -> UUID.randomUUID().toString());
    lifecycle = new Lifecycle(policy, journal, leastEpoch, clockNanos);
    status = lifecycle.status();
    epoch = lifecycle.epoch();
  }

  /** Says that the job has run before, so that it is refused if its store is empty. */
  public void expectSavedWork() {
    journal.expectEntries();
  }

  /** Says that other jobs use the same workers. */
  public void shareEpochs(EpochNumbers numbers) {
    journal.shareEpochs(numbers);
  }

  /**
   * Runs the job to its end. Only this thread changes the life cycle, so it reads without the lock.
   *
   * @param listener gets the status of each report, with the spec's {@code Print} output
   */
  public Result complete(Consumer<WorkerStatus> listener) throws InterruptedException {
    while (true) {
      Result result = lifecycle.result();
      if (result != null) {
        return result;
      }
      JobEvent event = transport.next(lifecycle.isReady() ? 0 : TICK_MILLIS);
      if (event instanceof JobEvent.Reported reported) {
        listener.accept(reported.report().status());
      }
      for (AddressedCommand command : accept(event)) {
        transport.send(command);
      }
    }
  }

  private List<AddressedCommand> accept(JobEvent event) {
    lock.lock();
    try {
      return lifecycle.accept(event);
    } finally {
      epoch = lifecycle.epoch();
      lock.unlock();
    }
  }

  /** The job's status or, while a slow store holds the lock, its status when last asked. */
  public RunStatus status() {
    status = peek(lifecycle::status, status);
    return status;
  }

  /**
   * Whether the job should have stopped, but the spec's code keeps it from a barrier. A transport
   * that runs that code on the coordinator's own thread can then only be abandoned. So can a job
   * that is asked to stop while it loads, since it has nothing to save. {@link #status} cannot tell
   * that: while the store is being written, it may still show the job as loading.
   *
   * @param isAskedToStop whether a stop was posted, which that thread may not have seen
   */
  public boolean isOverdue(boolean isAskedToStop) {
    return peek(
        () ->
            isAskedToStop
                ? lifecycle.isStuck() || lifecycle.status().phase() == RunStatus.Phase.LOADING
                : lifecycle.isOverdue(),
        false);
  }

  /** Whether the spec's code has long kept the search from a barrier. */
  public boolean isHung() {
    return peek(lifecycle::isHung, false);
  }

  /** Whether the job has nothing to go on from, and waits for all the workers that it asks for. */
  public boolean isYetToBegin() {
    return peek(lifecycle::isYetToBegin, false);
  }

  /** Whether the store holds a checkpoint to go on from. */
  public boolean hasCheckpoint() {
    return peek(() -> journal.latest() != null, false);
  }

  /**
   * The job as its store has it. If it had ended there already, it names the engine that ran it.
   */
  public Job recordedJob() {
    return journal.recordedJob();
  }

  /** The highest epoch that this job has used. */
  public long epoch() {
    return epoch;
  }

  /** Whether the store has turned out to be another coordinator's. Ask once the run is complete. */
  public boolean isTakenOver() {
    return journal.isTakenOver();
  }

  private <T> T peek(Supplier<T> view, T otherwise) {
    try {
      if (lock.tryLock(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        try {
          return view.get();
        } finally {
          lock.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return otherwise;
  }
}
