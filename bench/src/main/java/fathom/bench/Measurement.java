package fathom.bench;

/**
 * One run of one checker on one workload.
 *
 * @param setup what tells this run from others of the same checker: its options or its class path
 */
record Measurement(
    String workload,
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
