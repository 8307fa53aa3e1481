package fathom.protocol.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker of a standing cluster, as the API shows it.
 *
 * @param engine the digest of its code
 * @param job the id of the job that has it; null if it is idle
 * @param load its part of that job; null until the job has loaded on it
 * @param side its side process, in which small jobs run beside {@code job}; null if it has none
 */
public record ClusterWorker(
    String name,
    String version,
    String engine,
    String host,
    int threads,
    @Nullable String job,
    ProgressSnapshot.@Nullable Worker load,
    @Nullable ClusterWorker side) {

  /** The workers that have joined, by name. A side process is listed only inside its worker. */
  public record Listing(List<ClusterWorker> workers) {}
}
