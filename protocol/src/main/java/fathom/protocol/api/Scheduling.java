package fathom.protocol.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * How a job stands among the others of a cluster. Nothing here changes its result.
 *
 * @param priority a higher one gets its workers first
 * @param label the user's own words for the job
 * @param maxWorkers null for as many as it can get
 */
public record Scheduling(int priority, @Nullable String label, @Nullable Integer maxWorkers) {
  public static final Scheduling USUAL = new Scheduling(0, null, null);

  /** The highest priority. The lowest is its negative. */
  public static final int MAX_PRIORITY = 1_000_000;

  public static final int MAX_LABEL_CHARS = 200;

  public Scheduling {
    if (priority < -MAX_PRIORITY || priority > MAX_PRIORITY) {
      throw new IllegalArgumentException(
          "priority must be %s to %s".formatted(-MAX_PRIORITY, MAX_PRIORITY));
    }
    if (label != null
        && (label.codePointCount(0, label.length()) > MAX_LABEL_CHARS
            || !UTF_8.newEncoder().canEncode(label))) {
      throw new IllegalArgumentException(
          "a label is a text of at most " + MAX_LABEL_CHARS + " characters");
    }
    if (maxWorkers != null && maxWorkers < 1) {
      throw new IllegalArgumentException("maxWorkers must be at least 1");
    }
  }

  /** Cuts a text down to the length of a label. */
  public static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= MAX_LABEL_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_LABEL_CHARS - 1)) + "…";
  }
}
