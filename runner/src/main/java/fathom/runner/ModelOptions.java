package fathom.runner;

import fathom.model.input.CheckRequests;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.Submission;
import fathom.tla.TlaModels;
import fathom.tla.data.DataOptions;
import fathom.tla.data.LocalData;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to check, wherever it runs.
 *
 * @param simulation null for an exhaustive search
 */
public record ModelOptions(
    Path spec,
    @Nullable Path config,
    List<Path> libs,
    List<String> constants,
    List<String> invariants,
    CheckRequests requests,
    JavaPolicy java,
    DataOptions data,
    int maxDepth,
    long seed,
    boolean memoizes,
    Duration checkpointEvery,
    @Nullable Duration maxTime,
    @Nullable SimulationOptions simulation) {

  /**
   * What makes a check a simulation.
   *
   * @param isSeeded whether the user chose the seed
   */
  public record SimulationOptions(Sampling sampling, boolean isSeeded) {}

  public @Nullable Sampling sampling() {
    return simulation == null ? null : simulation.sampling();
  }

  /** Reads and parses the spec, with all the modules and data that it uses. */
  public FrontEnd.Parsed read() {
    FrontEnd.Parsed parsed = parse();
    return parsed.with(TlaModels.gather(parsed.spec(), new LocalData(spec, data), seed));
  }

  /** Reads and parses the spec and its modules, but no data. */
  public FrontEnd.Parsed parse() {
    return FrontEnd.read(spec, config, libs, constants, invariants, requests, java);
  }

  /**
   * Reads the spec, and returns the check as a job for a cluster.
   *
   * @throws SpecException if the spec has an error
   */
  public Submission submission(int minWorkers) throws ApiException {
    return submission(read().sources(), minWorkers);
  }

  /** Does that with sources that have been read. */
  public Submission submission(Sources sources, int minWorkers) throws ApiException {
    try {
      return new Submission(
          spec.toString(),
          sources,
          seed,
          !memoizes,
          minWorkers,
          bounds(maxDepth, maxTime),
          seconds(checkpointEvery),
          sampling());
    } catch (IllegalArgumentException e) {
      throw new ApiException(ApiException.MALFORMED, String.valueOf(e.getMessage()));
    }
  }

  /** Returns a check's limits in the form that a cluster's API takes. */
  public static Bounds bounds(int maxDepth, @Nullable Duration maxTime) {
    return new Bounds(maxDepth == Job.UNBOUNDED ? null : maxDepth, seconds(maxTime));
  }

  private static @Nullable Double seconds(@Nullable Duration time) {
    return time == null ? null : time.toMillis() / 1000.0;
  }
}
