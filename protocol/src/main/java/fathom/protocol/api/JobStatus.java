package fathom.protocol.api;

import fathom.protocol.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job, as the API shows it.
 *
 * @param spec the name of the root module
 * @param submitted when it was accepted, in ISO 8601
 * @param note what it waits for, or why it is held, if there is anything to tell
 * @param verdict null unless the job is at rest, as is {@code exitCode}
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
    Snapshot progress) {
  /** The same job, with no verdict. */
  public JobStatus moved(JobState next, @Nullable String why, Snapshot now) {
    return new JobStatus(id, next, spec, config, submitted, why, null, null, now);
  }

  /** The same job, at rest. */
  public JobStatus concluded(JobState next, Verdict end, @Nullable String why, Snapshot last) {
    return new JobStatus(id, next, spec, config, submitted, why, end.name(), end.exitCode(), last);
  }

  /** Every job of a cluster, oldest first. */
  public record Listing(List<JobStatus> jobs) {}
}
