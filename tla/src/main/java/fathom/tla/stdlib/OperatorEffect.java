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

  /** It reads a file, a clock, a register or the environment. */
  READS_OUTSIDE,

  /** It writes a file or a register, or runs a command. */
  WRITES_OUTSIDE
}
