package fathom.coordinator.jobs;

import fathom.coordinator.JobDriver;
import fathom.coordinator.JobEvent;
import fathom.coordinator.RunStatus;
import fathom.coordinator.WorkerTransport;
import fathom.coordinator.progress.ProgressMeter;
import fathom.coordinator.recovery.journal.EpochNumbers;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.sharing.Assignment;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.api.Submission;
import fathom.storage.Store;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a job on the cluster, from its start or its last checkpoint until it comes to
 * rest.
 */
final class JobExecution {
  private static final long SAVE_NANOS = Duration.ofSeconds(5).toNanos();

  final String id;
  final Submission submission;
  final PrintedLines printed;

  private final JobFiles files;
  private final WorkerTransport transport;
  private final Store store;
  private final JobClock clock = new JobClock(System::nanoTime);
  private final JobDriver run;
  private final ProgressMeter meter;
  private final double earlierSeconds;
  private long savedNanos = System.nanoTime();
  private boolean hasUnsavedLines;

  JobExecution(
      JobRecord record, JobFiles files, Store store, WorkerTransport transport, EpochNumbers epochs)
      throws IOException {
    id = record.id();
    submission = files.submission(id);
    Job job = record.job(submission);
    printed = new PrintedLines(files.document(id, Document.OUTPUT));
    this.files = files;
    this.transport = transport;
    this.store = store;
    Double every = submission.checkpointSeconds();
    earlierSeconds = record.status().progress().seconds();
    Double most = record.bounds().maxSeconds();
    if (most != null && job.sampling() != null) {
      most = Math.max(0, most - earlierSeconds);
    }
    var policy =
        new RunPolicy(
            every == null ? RunPolicy.CHECKPOINT_EVERY : timeOf(every),
            most == null ? null : timeOf(most),
            submission.minWorkers(),
            RunPolicy.Use.RECORD);
    run = new JobDriver(job, policy, store, transport, epochs.least(), clock);
    run.shareEpochs(epochs);
    if (job.sampling() == null && record.status().progress().depth() > 0) {
      run.expectSavedWork();
    }
    meter = new ProgressMeter(run::status, job.maxDepth(), clock);
  }

  static Duration timeOf(double seconds) {
    return Duration.ofMillis((long) Math.ceil(seconds * 1000));
  }

  Result complete() throws InterruptedException {
    try (store) {
      return run.complete(
          status -> {
            printed.add(status);
            meter.tick();
            hasUnsavedLines |= !status.printed().isEmpty();
            if (hasUnsavedLines && System.nanoTime() - savedNanos > SAVE_NANOS) {
              saveOutput();
            }
          });
    }
  }

  /** What was printed before a checkpoint is not printed again after a crash. */
  private void saveOutput() {
    savedNanos = System.nanoTime();
    try {
      files.save(id, Document.OUTPUT, printed.text());
      hasUnsavedLines = false;
    } catch (IOException e) {
      // The search matters more, and the output is saved again, with retries, when the execution
      // ends.
    }
  }

  /** Stops or cancels the search, if the job's state asks for that. */
  void signal(JobState state) {
    if (state == JobState.PAUSING) {
      transport.post(new JobEvent.Stop());
    } else if (state == JobState.CANCELLING) {
      transport.post(new JobEvent.Cancel());
    }
  }

  /** The job, with the engine whose result this execution gives. */
  Job recordedJob() {
    return run.recordedJob();
  }

  boolean isHeld() {
    return run.status().phase() == RunStatus.Phase.HELD;
  }

  boolean isYetToBegin() {
    return run.isYetToBegin();
  }

  boolean isHung() {
    return run.isHung();
  }

  /** Says whether other jobs have all the workers. One that is ending or held needs its clock. */
  void setBehindOthers(boolean isBehind) {
    clock.setStopped(isBehind && run.status().phase() == RunStatus.Phase.WAITING);
  }

  boolean isTakenOver() {
    return run.isTakenOver();
  }

  long epoch() {
    return run.epoch();
  }

  Result soFar() {
    return run.status().soFar();
  }

  ProgressSnapshot progress() {
    return meter.read().after(earlierSeconds);
  }

  /**
   * A job that has yet to get its first workers, or has given them all to other jobs, is in the
   * queue to its user.
   *
   * @param waiting null if the scheduler has given it workers
   */
  JobStatus status(JobRecord record, Assignment.@Nullable Waiting waiting) {
    RunStatus status = run.status();
    JobStatus now = record.status().moved(record.state(), ProgressMeter.noteOn(status), progress());
    if (record.state() != JobState.RUNNING || status.phase() != RunStatus.Phase.WAITING) {
      return now;
    } else if (waiting == null) {
      return now.progress().depth() > 0
          ? now
          : now.moved(JobState.QUEUED, now.note(), now.progress());
    }
    if (waiting.isBehindOthers()) {
      return now.queued(waiting.place(), waiting.note());
    }
    // The job's own note would count only the workers that it has, and not those of other jobs.
    String note =
        "waiting for workers: %d of %d workers have joined"
            .formatted(waiting.workers(), waiting.minWorkers());
    return now.progress().depth() == 0
        ? now.queued(waiting.place(), note)
        : now.moved(now.state(), note, now.progress());
  }
}
