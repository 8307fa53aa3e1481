package fathom.protocol.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import fathom.model.input.CheckRequests;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A check for a cluster to run. No name in it ever becomes a path.
 *
 * @param spec what the user calls the spec's file, for the result
 * @param checkpointSeconds null for the usual time between checkpoints
 * @param simulation null for a search
 */
public record Submission(
    String spec,
    Sources sources,
    long seed,
    boolean noMemo,
    Integer minWorkers,
    Bounds bounds,
    @Nullable Double checkpointSeconds,
    @Nullable Sampling simulation,
    Scheduling scheduling) {
  /** The size of a whole request. */
  public static final int MAX_BYTES = 32 << 20;

  /** The message for a larger one. */
  public static final String TOO_LARGE = "a job can have at most " + (MAX_BYTES >> 20) + " MiB";

  /** How many modules one may hold. */
  public static final int MAX_MODULES = 1000;

  /** The most workers that a job can wait for. */
  public static final int MAX_WORKERS = Job.DEFAULT_SHARDS;

  /** The shape of an idempotency key. */
  public static final Pattern KEY = Pattern.compile("[!-~]{1,255}");

  /** The message for a key of any other shape. */
  public static final String BAD_KEY =
      "an idempotency key is 1 to 255 ASCII characters, with no space";

  private static final int MAX_PATH_CHARS = 4096;
  private static final Pattern FILE_NAME = Pattern.compile("(?!\\.\\.?$)[^/\\\\\\x00]{1,255}");

  /** Checks a user's request, and fills in what it leaves out. */
  public Submission {
    require(sources != null && sources.config() != null, "sources and their config are needed");
    require(
        sources.modules().size() <= MAX_MODULES,
        "a job can have at most " + MAX_MODULES + " modules");
    sources.modules().keySet().forEach(name -> checkName("a module's name", name));
    checkName("root", sources.root());
    checkName("configName", sources.configName());
    require(sources.modules().containsKey(sources.root()), "the root module is not in modules");
    sources =
        new Sources(
            sources.root(),
            sources.modules(),
            sources.configName(),
            sources.config(),
            sources.constants(),
            sources.invariants(),
            sources.javaOverrides(),
            sources.javaCode(),
            requireNonNullElse(sources.requests(), CheckRequests.NONE),
            sources.inputs());
    require(
        sources.inputs().outputDirectory() == null,
        "a job on a cluster writes no files, so it takes no --output-dir");
    spec = requireNonNullElse(spec, sources.root() + ".tla");
    require(
        spec.length() <= MAX_PATH_CHARS
            && spec.indexOf(0) < 0
            && UTF_8.newEncoder().canEncode(spec),
        "spec is not a file's path");
    minWorkers = requireNonNullElse(minWorkers, 1);
    require(minWorkers >= 1 && minWorkers <= MAX_WORKERS, "minWorkers must be 1 to " + MAX_WORKERS);
    scheduling = requireNonNullElse(scheduling, Scheduling.USUAL);
    require(
        requireNonNullElse(scheduling.maxWorkers(), minWorkers) >= minWorkers,
        "maxWorkers cannot be less than minWorkers");
    bounds = requireNonNullElse(bounds, Bounds.NONE);
    Bounds.checkTime("checkpointSeconds", checkpointSeconds);
    require(
        simulation == null || requireNonNullElse(bounds.maxDepth(), 1) <= Sampling.MAX_DEPTH,
        "a simulation's maxDepth can be at most " + Sampling.MAX_DEPTH);
    require(
        simulation == null || sources.requests().projection() == null,
        "a simulation draws no picture");
    require(simulation == null || !sources.requests().profiles(), "a simulation has no profile");
  }

  /** Makes a submission of the usual priority, with no label and no limit on its workers. */
  public Submission(
      String spec,
      Sources sources,
      long seed,
      boolean noMemo,
      Integer minWorkers,
      Bounds bounds,
      @Nullable Double checkpointSeconds,
      @Nullable Sampling simulation) {
    this(
        spec,
        sources,
        seed,
        noMemo,
        minWorkers,
        bounds,
        checkpointSeconds,
        simulation,
        Scheduling.USUAL);
  }

  public Submission with(Scheduling other) {
    return new Submission(
        spec, sources, seed, noMemo, minWorkers, bounds, checkpointSeconds, simulation, other);
  }

  private static void checkName(String what, @Nullable String name) {
    require(
        name != null && FILE_NAME.matcher(name).matches(),
        what + " must be a name of 1 to 255 characters, with no directory in it");
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
