package fathom.protocol;

import java.util.Objects;

/**
 * A build of Fathom. Two builds of one version can give different verdicts, so whatever one has
 * computed is stored with the digest of its code.
 *
 * @param digest empty for the first release, which stored none
 */
public record Engine(String version, String digest) {
  /** What wrote every file that names no engine. */
  public static final Engine FIRST_RELEASE = new Engine("0.1.0", "");

  public Engine {
    Objects.requireNonNull(version);
    Objects.requireNonNull(digest);
  }

  /** The build that is running. */
  public static Engine current() {
    return new Engine(RunningCode.VERSION, RunningCode.DIGEST);
  }

  /** Tells the user why a worker of this build is refused. */
  public String whyNotWorkerOf(Engine coordinator) {
    return "the worker is %s, and the coordinator is %s: run the same build on both"
        .formatted(this, coordinator);
  }

  /** Its name for the user. */
  @Override
  public String toString() {
    return "Fathom " + version + (digest.isEmpty() ? "" : " (engine " + digest + ")");
  }
}
