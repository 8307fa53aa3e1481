package fathom.cli;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses a bad {@code --memory} or {@code FATHOM_MEMORY_PERCENT}. The start script has sized the
 * JVM by then, and has used the default in place of a value that it could not read.
 */
final class MemorySetting {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,3})?)(?:([kmgt])(?-i:i)?)?b?");
  private static final long LEAST_BYTES = 256L << 20;
  private static final long MOST_BYTES = 16L << 40;

  private MemorySetting() {}

  static void validate(ParsedArguments arguments) throws UsageException {
    String size = arguments.text(CliOption.MEMORY);
    String percent = System.getenv("FATHOM_MEMORY_PERCENT");
    if (size != null) {
      validateSize(size);
    } else if (percent != null && !percent.matches("|[1-9][0-9]?|100")) {
      throw new UsageException(
          "FATHOM_MEMORY_PERCENT needs a whole number from 1 to 100, not '" + percent + "'");
    }
  }

  private static void validateSize(String size) throws UsageException {
    Matcher parts = SIZE.matcher(size);
    if (!parts.matches()) {
      throw new UsageException("--memory needs a size such as 512m or 2g, not '" + size + "'");
    }
    String unit = Objects.requireNonNullElse(parts.group(2), "b").toLowerCase(Locale.ROOT);
    double bytes = Math.scalb(Double.parseDouble(parts.group(1)), 10 * "bkmgt".indexOf(unit));
    if (bytes > MOST_BYTES) {
      throw new UsageException("--memory can be at most 16t, not '" + size + "'");
    } else if (bytes < LEAST_BYTES) {
      throw new UsageException("--memory must be at least 256m, not '" + size + "'");
    }
  }
}
