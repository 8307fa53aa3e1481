package fathom.cli;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a size such as 512m, 1.5g or 2GiB. Every unit is a power of 1,024. */
final class Sizes {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,3})?)(?:([kmgt])(?-i:i)?)?b?");

  private Sizes() {}

  static long parse(String flag, String size, int leastMib) throws UsageException {
    Matcher parts = SIZE.matcher(size);
    if (!parts.matches()) {
      throw new UsageException(flag + " needs a size such as 512m or 2g, not '" + size + "'");
    }
    String unit = Objects.requireNonNullElse(parts.group(2), "b").toLowerCase(Locale.ROOT);
    long bytes = (long) Math.scalb(Double.parseDouble(parts.group(1)), 10 * "bkmgt".indexOf(unit));
    if (bytes < (long) leastMib << 20) {
      throw new UsageException(flag + " must be at least " + leastMib + "m, not '" + size + "'");
    }
    return bytes;
  }
}
