package fathom.report.progress;

import fathom.report.text.TextFormat;
import java.time.Instant;

/** What a coordinator or a worker tells its operator, on standard error. */
public final class OperatorLog {
  private OperatorLog() {}

  public static void line(String message) {
    System.err.println(
        Instant.ofEpochSecond(Instant.now().getEpochSecond()) + " " + TextFormat.line(message));
  }
}
