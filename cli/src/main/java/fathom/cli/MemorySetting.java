package fathom.cli;

/**
 * Refuses a bad {@code --memory} or {@code FATHOM_MEMORY_PERCENT}. The start script has sized the
 * JVM by then, and has used the default in place of a value that it could not read.
 */
final class MemorySetting {
  private static final int LEAST_MIB = 256;
  private static final long MOST_BYTES = 16L << 40;

  private MemorySetting() {}

  static void validate(ParsedArguments arguments) throws UsageException {
    String size = arguments.text(CliOption.MEMORY);
    String percent = System.getenv("FATHOM_MEMORY_PERCENT");
    if (arguments.size(CliOption.MEMORY, LEAST_MIB) > MOST_BYTES) {
      throw new UsageException("--memory can be at most 16t, not '" + size + "'");
    } else if (size == null && percent != null && !percent.matches("|[1-9][0-9]?|100")) {
      throw new UsageException(
          "FATHOM_MEMORY_PERCENT needs a whole number from 1 to 100, not '" + percent + "'");
    }
  }
}
