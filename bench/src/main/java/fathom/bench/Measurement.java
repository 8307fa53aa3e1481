package fathom.bench;

import org.jspecify.annotations.Nullable;

/**
 * One run of one checker on one workload.
 *
 * @param setup what tells this run from others of the same checker: Fathom's options, or TLC's
 *     version
 * @param model the {@link Workload#digest}; null in files from before it was recorded
 */
record Measurement(
    String workload,
    @Nullable String model,
    Side side,
    String time,
    int cores,
    String setup,
    Ending ending,
    Counts counts,
    ResourceUsage usage,
    long wireBytes) {

  enum Side {
    TLC,
    FATHOM
  }

  enum Ending {
    COMPLETE,
    /** Stopped at the workload's cap, so its time and counts are lower bounds. */
    CAPPED,
    FAILED
  }
}
