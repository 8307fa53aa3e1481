package fathom.runner;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a length of time as people write it: {@code 90s}, {@code 1.5h}, {@code 1h30m}. */
public final class Times {
  private static final Pattern TERM =
      Pattern.compile("\\G *(\\d{1,9}(?:\\.\\d{1,9})?) *(ms|[smhd])");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Duration MOST = Duration.ofDays(3650);

  private Times() {}

  /**
   * Reads the value of an option or a key.
   *
   * @throws IllegalArgumentException with the reason, in words for the user
   */
  public static Duration parse(String option, String text) {
    Matcher term = TERM.matcher(text.toLowerCase(Locale.ROOT));
    double millis = 0;
    int end = 0;
    while (term.find()) {
      millis += Double.parseDouble(term.group(1)) * UNIT_MILLIS.getOrDefault(term.group(2), 0L);
      end = term.end();
    }
    if (end < text.length() || millis < 1 || millis > MOST.toMillis()) {
      throw new IllegalArgumentException(
          "%s needs a time from 1ms to %dd, such as 90s, 5m or 24h, not '%s'"
              .formatted(option, MOST.toDays(), text));
    }
    return Duration.ofMillis(Math.round(millis));
  }
}
