package fathom.model;

/**
 * The kinds of failure of a check, each with its verdict and exit code. Between traces of one
 * length, the earlier constant decides the verdict.
 */
public enum Outcome {
  INVARIANT("invariant", 12),
  PROPERTY("property", 13),
  ASSERTION("assertion", 14),
  DEADLOCK("deadlock", 11),
  SPEC_ERROR("error", 75),
  INVARIANT_ERROR("error", 76),
  PROPERTY_ERROR("error", 77),
  LIVENESS("liveness", 13),
  ASSUMPTION("assumption", 10),
  POSTCONDITION("postcondition", 10),
  /**
   * A goal. It fails a check if no state satisfies it; as a finding, it ends the path to such a
   * state.
   */
  REACH("unreached", 10),
  MODULE_ERROR("error", 150),
  CONFIG_ERROR("error", 151),
  UNSUPPORTED("unsupported", 255);

  private final String verdict;
  private final int exitCode;

  Outcome(String verdict, int exitCode) {
    this.verdict = verdict;
    this.exitCode = exitCode;
  }

  public String verdict() {
    return verdict;
  }

  public int exitCode() {
    return exitCode;
  }

  /** Whether a finding of this kind names an invariant or a property that is false. */
  public boolean breaksARule() {
    return this == INVARIANT || this == PROPERTY || this == LIVENESS;
  }
}
