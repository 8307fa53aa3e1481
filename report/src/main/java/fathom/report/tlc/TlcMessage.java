package fathom.report.tlc;

/** The messages of TLC that Fathom prints, each with its code and its class under {@code -tool}. */
public enum TlcMessage {
  ERROR(1000, Severity.ERROR),
  WARNING(1000, Severity.WARNING),
  NESTED_EXPRESSION(2103, Severity.ERROR),
  ASSUMPTION_FALSE(2104, Severity.ERROR),
  ASSUMPTION_ERROR(2105, Severity.ERROR),
  INVARIANT_INITIALLY(2107, Severity.ERROR),
  PROPERTY_INITIALLY(2108, Severity.ERROR),
  INVARIANT(2110, Severity.ERROR),
  INVARIANT_ERROR(2111, Severity.ERROR),
  PROPERTY(2112, Severity.ERROR),
  PROPERTY_ERROR(2113, Severity.ERROR),
  DEADLOCK(2114, Severity.ERROR),
  LIVENESS(2116, Severity.ERROR),
  NO_INITIAL_STATE(2118, Severity.ERROR),
  BEHAVIOR(2121, Severity.ERROR),
  BACK_TO_STATE(2122, Severity.STATE),
  ASSERTION(2132, Severity.ERROR),
  UNCHANGED(2143, Severity.WARNING),
  STARTING(2185, Severity.PLAIN),
  FINISHED(2186, Severity.PLAIN),
  MODE(2187, Severity.PLAIN),
  SIMULATION_MODE(2188, Severity.PLAIN),
  COMPUTING_INITIAL(2189, Severity.PLAIN),
  INITIAL(2190, Severity.PLAIN),
  INITIAL_REPEATED(2191, Severity.PLAIN),
  SUCCESS(2193, Severity.PLAIN),
  DEPTH(2194, Severity.PLAIN),
  COUNTS(2199, Severity.PLAIN),
  PROGRESS(2200, Severity.PLAIN),
  COVERAGE_START(2201, Severity.PLAIN),
  COVERAGE_END(2202, Severity.PLAIN),
  BOUNDED_COUNTS(2204, Severity.PLAIN),
  SIMULATION_PROGRESS(2209, Severity.PLAIN),
  SIMULATION_COUNTS(2210, Severity.PLAIN),
  STATE(2217, Severity.STATE),
  STUTTERING(2218, Severity.STATE),
  PARSER_END(2219, Severity.PLAIN),
  PARSER_START(2220, Severity.PLAIN),
  VERSION(2262, Severity.PLAIN),
  COUNTEREXAMPLE(2264, Severity.ERROR),
  POSTCONDITION(2404, Severity.ERROR),
  ACTION_COVERAGE(2772, Severity.PLAIN),
  INITIAL_COVERAGE(2773, Severity.PLAIN),
  PARSING_FAILED(3002, Severity.ERROR),
  CONFIG_ERROR(5002, Severity.ERROR);

  private final int code;
  private final Severity severity;

  private enum Severity {
    PLAIN(0, ""),
    ERROR(1, "Error: "),
    WARNING(3, "Warning: "),
    STATE(4, "State ");

    private final int number;
    private final String prefix;

    Severity(int number, String prefix) {
      this.number = number;
      this.prefix = prefix;
    }
  }

  TlcMessage(int code, Severity severity) {
    this.code = code;
    this.severity = severity;
  }

  /** Returns the message with a text, as lines. A spec's text cannot pass for a marker in it. */
  public String with(String text, boolean isForTool) {
    if (!isForTool) {
      return (this == BACK_TO_STATE ? "" : severity.prefix) + text + "\n";
    }
    return "@!@!@STARTMSG %s:%s @!@!@\n%s\n@!@!@ENDMSG %s @!@!@\n"
        .formatted(code, severity.number, unmarked(text), code);
  }

  public static String unmarked(String text) {
    return text.replace("@!@!@", "@!@ !@");
  }
}
