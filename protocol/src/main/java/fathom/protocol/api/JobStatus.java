package fathom.protocol.api;

import static java.util.Objects.requireNonNullElse;

import fathom.protocol.Engine;
import fathom.protocol.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job, as the API shows it.
 *
 * @param spec the name of the root module
 * @param constants those that were set on top of the config, each as {@code NAME=EXPR}, and cut
 *     short if it is long
 * @param owner the name of the user who submitted it
 * @param submitted when it was accepted, in ISO 8601
 * @param place its place in the queue, from 1; null unless it waits for workers
 * @param note what it waits for, or why it is held, if there is anything to tell
 * @param verdict null unless the job is at rest, as are {@code exitCode} and {@code engine}
 * @param engine the build that gave the verdict
 */
public record JobStatus(
    String id,
    JobState state,
    String spec,
    String config,
    List<String> constants,
    String owner,
    @Nullable String label,
    int priority,
    String submitted,
    @Nullable Integer place,
    @Nullable String note,
    @Nullable String verdict,
    @Nullable Integer exitCode,
    @Nullable Engine engine,
    ProgressSnapshot progress) {
  /** The owner of a job from {@code client.pem}, and of all where there are no credentials. */
  public static final String DEFAULT_OWNER = "client";

  private static final int MAX_CONSTANTS = 50;

  /** Takes a record of the first release, which names no engine and no owner. */
  public JobStatus {
    engine = verdict != null && engine == null ? Engine.FIRST_RELEASE : engine;
    owner = requireNonNullElse(owner, DEFAULT_OWNER);
  }

  /** A job that has just been accepted. */
  public static JobStatus of(String id, Submission job, String owner, String submitted) {
    return new JobStatus(
        id,
        JobState.QUEUED,
        job.sources().root(),
        job.sources().configName(),
        job.sources().constants().stream().limit(MAX_CONSTANTS).map(Scheduling::shorten).toList(),
        owner,
        job.scheduling().label(),
        job.scheduling().priority(),
        submitted,
        null,
        null,
        null,
        null,
        null,
        job.simulation() == null ? ProgressSnapshot.NONE : ProgressSnapshot.NONE_SAMPLED);
  }

  /** The same job, with no verdict. */
  public JobStatus moved(JobState next, @Nullable String why, ProgressSnapshot now) {
    return with(next, null, why, null, null, now);
  }

  /** The same job, waiting for workers. */
  public JobStatus queued(int position, @Nullable String why) {
    return with(JobState.QUEUED, position, why, null, null, progress.counts());
  }

  /** The same job, at rest. */
  public JobStatus concluded(
      JobState next, Verdict end, Engine by, @Nullable String why, ProgressSnapshot last) {
    return with(next, null, why, end, by, last);
  }

  private JobStatus with(
      JobState next,
      @Nullable Integer position,
      @Nullable String why,
      @Nullable Verdict end,
      @Nullable Engine by,
      ProgressSnapshot now) {
    return new JobStatus(
        id,
        next,
        spec,
        config,
        constants,
        owner,
        label,
        priority,
        submitted,
        position,
        why,
        end == null ? null : end.name(),
        end == null ? null : end.exitCode(),
        by,
        now);
  }

  /** Every job of a cluster, oldest first. */
  public record Listing(List<JobStatus> jobs) {}
}
