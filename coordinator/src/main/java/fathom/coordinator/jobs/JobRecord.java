package fathom.coordinator.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.sharing.JobDemand;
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
 * queued      it gets a worker                  running
 *             pause, cancel                     paused, ended
 * running     a verdict                         ended
 *             its time is up                    paused
 *             its checkpoint is damaged         paused, with a note
 *             pause                             pausing, and then paused
 *             cancel                            cancelling, and then ended
 *             the coordinator starts again      running, once it has workers
 * paused      resume, cancel                    queued in its first place, ended
 * ended       resume, if bounded or failed      queued
 * </pre>
 *
 * @param place orders the jobs by their submission
 * @param key the submission's idempotency key, if it had one
 * @param digest tells whether a submission with the same key is the same
 * @param bounds those of the submission, or of the last time that it was resumed
 * @param resumptions how often it was resumed
 * @param minWorkers as in the submission, like {@code maxWorkers}
 * @param isLarge whether it has proved to need whole workers, and so never again starts on less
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
    int minWorkers,
    @Nullable Integer maxWorkers,
    boolean isLarge,
    boolean takenOver,
    JobStatus status) {
  /** Format 1 had no owner, priority or limits on workers, since one job ran at a time. */
  static final int FORMAT = 2;

  /** Refuses a record that has lost a field. */
  JobRecord {
    requireNonNull(digest);
    requireNonNull(bounds);
    requireNonNull(status.state());
    requireNonNull(status.progress());
  }

  /** The record of a job that has just been accepted. */
  static JobRecord of(
      String id, long place, @Nullable String key, int shards, Submission job, String owner) {
    String now = Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString();
    return new JobRecord(
        FORMAT,
        place,
        key,
        digestOf(job),
        job.bounds(),
        0,
        shards,
        job.minWorkers(),
        job.scheduling().maxWorkers(),
        false,
        false,
        JobStatus.of(id, job, owner, now));
  }

  /**
   * Brings a record of format 1 up to date, from its submission. One that was running had the whole
   * cluster, and its record does not say how far it had got, so it counts as large.
   */
  JobRecord upgraded(Submission job) {
    JobStatus next =
        JobStatus.of(id(), job, status.owner(), status.submitted())
            .moved(state(), status.note(), status.progress());
    if (status.verdict() != null) {
      var verdict = new Verdict(status.verdict(), requireNonNull(status.exitCode()));
      next =
          next.concluded(
              state(), verdict, requireNonNull(status.engine()), status.note(), status.progress());
    }
    boolean hasRun = !state().isAtRest() && state() != JobState.QUEUED;
    return new JobRecord(
        FORMAT,
        place,
        key,
        digest,
        bounds,
        resumptions,
        shards,
        job.minWorkers(),
        null,
        hasRun,
        takenOver,
        next);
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

  JobDemand demand() {
    return new JobDemand(
        id(),
        status.owner(),
        status.priority(),
        place,
        Math.max(1, minWorkers),
        requireNonNullElse(maxWorkers, Submission.MAX_WORKERS),
        isLarge || status.progress().seconds() >= JobDemand.LARGE_SECONDS);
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
    return with(bounds, resumptions, isLarge, isTakenOver, status);
  }

  JobRecord asLarge() {
    return with(bounds, resumptions, true, takenOver, status);
  }

  JobRecord resumed(Bounds next) {
    return with(next, resumptions + 1, isLarge, takenOver, status).in(JobState.QUEUED);
  }

  /** The job, after it has run for so many seconds on other coordinators. */
  JobRecord continued(Bounds left, double seconds) {
    JobStatus timed = status.moved(state(), null, status.progress().after(seconds));
    return with(left, resumptions, isLarge, takenOver, timed);
  }

  private JobRecord with(JobStatus next) {
    return with(bounds, resumptions, isLarge, takenOver, next);
  }

  private JobRecord with(Bounds limits, int resumed, boolean large, boolean taken, JobStatus next) {
    return new JobRecord(
        format,
        place,
        key,
        digest,
        limits,
        resumed,
        shards,
        minWorkers,
        maxWorkers,
        large,
        taken,
        next);
  }
}
