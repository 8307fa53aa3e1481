package fathom.coordinator.jobs;

import fathom.coordinator.Event;
import fathom.coordinator.Policy;
import fathom.coordinator.Run;
import fathom.coordinator.Standing;
import fathom.coordinator.Team;
import fathom.coordinator.progress.Gauge;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Snapshot;
import fathom.protocol.api.Submission;
import fathom.protocol.store.Store;
import java.io.IOException;
import java.time.Duration;

/** One job's time on the cluster, from its start or its last checkpoint until it comes to rest. */
final class Turn {
  private static final long SAVE_NANOS = Duration.ofSeconds(5).toNanos();

  final String id;
  final Submission submission;
  final Printed printed;

  private final JobFiles files;
  private final Team team;
  private final Store store;
  private final Run run;
  private final Gauge gauge;
  private final double earlierSeconds;
  private long savedNanos = System.nanoTime();
  private boolean hasUnsavedLines;

  Turn(JobRecord record, JobFiles files, Store store, Team team, long leastEpoch)
      throws IOException {
    id = record.id();
    submission = files.submission(id);
    Job job = record.job(submission);
    printed = new Printed(files.document(id, Document.OUTPUT));
    this.files = files;
    this.team = team;
    this.store = store;
    Double every = submission.checkpointSeconds();
    earlierSeconds = record.status().progress().seconds();
    Double most = record.bounds().maxSeconds();
    if (most != null && job.sampling() != null) {
      most = Math.max(0, most - earlierSeconds);
    }
    var policy =
        new Policy(
            every == null ? Policy.CHECKPOINT_EVERY : timeOf(every),
            most == null ? null : timeOf(most),
            submission.minWorkers(),
            Policy.Use.RECORD);
    run = new Run(job, policy, store, team, leastEpoch);
    if (job.sampling() == null && record.status().progress().depth() > 0) {
      run.expectSavedWork();
    }
    gauge = new Gauge(run::standing, job.maxDepth(), System::nanoTime);
  }

  static Duration timeOf(double seconds) {
    return Duration.ofMillis((long) Math.ceil(seconds * 1000));
  }

  Result complete() throws InterruptedException {
    try (store) {
      return run.complete(
          status -> {
            printed.add(status);
            gauge.tick();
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
      // The search matters more, and the turn's end insists on a working disk.
    }
  }

  /** Passes on what the job's state asks of its search. */
  void heed(JobState state) {
    if (state == JobState.PAUSING) {
      team.post(new Event.Stop());
    } else if (state == JobState.CANCELLING) {
      team.post(new Event.Cancel());
    }
  }

  /** The job, with the engine whose result this turn gives. */
  Job ranJob() {
    return run.recordedJob();
  }

  boolean isHeld() {
    return run.standing().phase() == Standing.Phase.HELD;
  }

  boolean isTakenOver() {
    return run.isTakenOver();
  }

  long epoch() {
    return run.epoch();
  }

  Result soFar() {
    return run.standing().soFar();
  }

  Snapshot progress() {
    return gauge.read().after(earlierSeconds);
  }

  /** A job that has yet to get its first workers is, to its user, still in the queue. */
  JobStatus status(JobRecord record) {
    Standing standing = run.standing();
    Snapshot now = progress();
    boolean isUnstarted =
        record.state() == JobState.RUNNING
            && standing.phase() == Standing.Phase.WAITING
            && now.depth() == 0;
    return record
        .status()
        .moved(isUnstarted ? JobState.QUEUED : record.state(), Gauge.noteOn(standing), now);
  }
}
