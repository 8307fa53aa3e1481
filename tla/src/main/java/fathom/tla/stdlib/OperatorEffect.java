package fathom.tla.stdlib;

/** What a library operator does besides mapping its arguments to a value. */
public enum OperatorEffect {
  /** It writes to the run's output. */
  PRINTS,

  /** It draws random values. */
  DRAWS,

  /**
   * Its result can show how values are ordered or spelled, so renaming the model values in its
   * arguments need not rename its result. A fold over a set is one, unless its operator commutes.
   */
  DEPENDS_ON_ORDER,

  /** It asks about the search, such as for the depth of the current state. */
  READS_SEARCH,

  /** It reads a clock or a register. */
  READS_OUTSIDE,
  /** It sets a register. */
  WRITES_OUTSIDE,
  /** Its value or its effect depends on the order in which the search takes states and steps. */
  NEEDS_SERIAL_SEARCH,
  /** It reads one of the job's files. */
  READS_FILE,
  /** It reads the job's variables. */
  READS_VARIABLE,
  /** It writes a file. */
  WRITES_FILE,
  /** It runs a command. */
  RUNS_COMMAND
}
