package fathom.cli.standing;

import fathom.cli.output.Text;
import java.time.Instant;

/** What a coordinator or a worker tells its operator, on standard error. */
final class Log {
  private Log() {}

  static void line(String message) {
    System.err.println(
        Instant.ofEpochSecond(Instant.now().getEpochSecond()) + " " + Text.line(message));
  }
}
