package fathom.report.progress;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the live screen may use.
 *
 * @param hasColour false if the user has set {@code NO_COLOR}
 */
public record Terminal(int rows, int columns, boolean hasColour) {
  private static final int LEAST_COLUMNS = 40;
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,4}) ([1-9]\\d{0,4})\\s*");

  /** The terminal of standard error, as it is now. One that does not know its size is 80 by 24. */
  static Terminal measure() {
    boolean hasColour = requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty();
    Matcher size = SIZE.matcher(askSize());
    return size.matches()
        ? new Terminal(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)), hasColour)
        : new Terminal(24, 80, hasColour);
  }

  /** Returns the width for a result: {@code COLUMNS}, or else the terminal's, or else 0. */
  public static int width(boolean onTerminal) {
    String given = requireNonNullElse(System.getenv("COLUMNS"), "");
    if (given.matches("[1-9]\\d{0,8}")) {
      return Math.max(LEAST_COLUMNS, Integer.parseInt(given));
    }
    return onTerminal ? Math.max(LEAST_COLUMNS, measure().columns()) : 0;
  }

  private static String askSize() {
    var stty = new ProcessBuilder("sh", "-c", "exec stty size <&2 2>/dev/null");
    try {
      Process process = stty.redirectError(ProcessBuilder.Redirect.INHERIT).start();
      process.getOutputStream().close();
      try (InputStream answer = process.getInputStream()) {
        return new String(answer.readAllBytes(), US_ASCII);
      }
    } catch (IOException e) {
      return "";
    }
  }
}
