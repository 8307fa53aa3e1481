package fathom.coordinator.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import fathom.model.Problem;
import fathom.model.encoding.Digest;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Sampling;
import fathom.protocol.Verdict;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.api.Submission;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator must remember of a job, apart from its sources and its documents.
 *
 * <pre>
 * state       on                                next
 * queued      it reaches the front              running
 *             pause, cancel                     paused, ended
 * running     a verdict                         ended
 *             its time is up                    paused
 *             its checkpoint is damaged         paused, with a note
 *             pause                             pausing, and then paused
 *             cancel                            cancelling, and then ended
 *             the coordinator starts again      running, ahead of the queue
 * paused      resume, cancel                    queued in its first place, ended
 * ended       resume, if bounded or failed      queued
 * </pre>
 *
 * @param place orders the queue
 * @param key the submission's idempotency key, if it had one
 * @param digest tells whether a submission with the same key is the same
 * @param bounds those of the submission, or of the last time that it was resumed
 * @param resumptions how often it was resumed
 * @param takenOver whether its last execution found the store to be another coordinator's
 */
record JobRecord(
    int format,
    long place,
    @Nullable String key,
    String digest,
    Bounds bounds,
    int resumptions,
    int shards,
    boolean takenOver,
    JobStatus status) {
  static final int FORMAT = 1;

  /** Refuses a record that has lost a field. */
  JobRecord {
    requireNonNull(digest);
    requireNonNull(bounds);
    requireNonNull(status.state());
    requireNonNull(status.progress());
  }

  /** The record of a job that has just been accepted. */
  static JobRecord of(String id, long place, @Nullable String key, int shards, Submission job) {
    var status =
        new JobStatus(
            id,
            JobState.QUEUED,
            job.sources().root(),
            job.sources().configName(),
            Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString(),
            null,
            null,
            null,
            null,
            job.simulation() == null ? ProgressSnapshot.NONE : ProgressSnapshot.NONE_SAMPLED);
    return new JobRecord(FORMAT, place, key, digestOf(job), job.bounds(), 0, shards, false, status);
  }

  static String digestOf(Submission submission) {
    return HexFormat.of().formatHex(Digest.sha256(Json.write(submission).getBytes(UTF_8)));
  }

  String id() {
    return status.id();
  }

  JobState state() {
    return status.state();
  }

  boolean has(Verdict verdict) {
    return verdict.name().equals(status.verdict());
  }

  /** Whether it has a final verdict, which this build might not give. */
  boolean isOutdated() {
    return state() == JobState.ENDED && !Engine.current().equals(status.engine());
  }

  Job job(Submission submission) {
    Sampling sampling = submission.simulation();
    int usualDepth = sampling == null ? Job.UNBOUNDED : Sampling.DEFAULT_DEPTH;
    int maxDepth = requireNonNullElse(bounds.maxDepth(), usualDepth);
    return new Job(
        submission.sources(), submission.seed(), !submission.noMemo(), shards, maxDepth, sampling);
  }

  /** The job in a state that has no verdict. */
  JobRecord in(JobState state) {
    return with(status.moved(state, null, status.progress()));
  }

  JobRecord atRest(Result result, Engine engine, ProgressSnapshot progress) {
    Verdict verdict = result.verdict();
    Problem problem = result.problem();
    JobState state = verdict.equals(Verdict.STOPPED) ? JobState.PAUSED : JobState.ENDED;
    String note = state == JobState.PAUSED && problem != null ? "held: " + problem.message() : null;
    return with(status.concluded(state, verdict, engine, note, progress.counts()));
  }

  JobRecord withTakenOver(boolean isTakenOver) {
    return new JobRecord(
        format, place, key, digest, bounds, resumptions, shards, isTakenOver, status);
  }

  JobRecord resumed(Bounds next) {
    return new JobRecord(
            format, place, key, digest, next, resumptions + 1, shards, takenOver, status)
        .in(JobState.QUEUED);
  }

  /** The job, after it has run for so many seconds on other coordinators. */
  JobRecord continued(Bounds left, double seconds) {
    JobStatus timed = status.moved(state(), null, status.progress().after(seconds));
    return new JobRecord(format, place, key, digest, left, resumptions, shards, takenOver, timed);
  }

  private JobRecord with(JobStatus next) {
    return new JobRecord(format, place, key, digest, bounds, resumptions, shards, takenOver, next);
  }
}
