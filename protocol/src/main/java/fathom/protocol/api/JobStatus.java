package fathom.protocol.api;

import fathom.protocol.Engine;
import fathom.protocol.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job, as the API shows it.
 *
 * @param spec the name of the root module
 * @param submitted when it was accepted, in ISO 8601
 * @param note what it waits for, or why it is held, if there is anything to tell
 * @param verdict null unless the job is at rest, as are {@code exitCode} and {@code engine}
 * @param engine the build that gave the verdict
 */
public record JobStatus(
    String id,
    JobState state,
    String spec,
    String config,
    String submitted,
    @Nullable String note,
    @Nullable String verdict,
    @Nullable Integer exitCode,
    @Nullable Engine engine,
    ProgressSnapshot progress) {
  /** Takes a record of the first release, which names no engine. */
  public JobStatus {
    engine = verdict != null && engine == null ? Engine.FIRST_RELEASE : engine;
  }

  /** The same job, with no verdict. */
  public JobStatus moved(JobState next, @Nullable String why, ProgressSnapshot now) {
    return new JobStatus(id, next, spec, config, submitted, why, null, null, null, now);
  }

  /** The same job, at rest. */
  public JobStatus concluded(
      JobState next, Verdict end, Engine by, @Nullable String why, ProgressSnapshot last) {
    return new JobStatus(
        id, next, spec, config, submitted, why, end.name(), end.exitCode(), by, last);
  }

  /** Every job of a cluster, oldest first. */
  public record Listing(List<JobStatus> jobs) {}
}
