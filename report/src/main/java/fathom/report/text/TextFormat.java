package fathom.report.text;

import fathom.protocol.Recovery;
import fathom.protocol.Result;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Makes text and figures fit for a terminal. */
public final class TextFormat {
  private TextFormat() {}

  /** Spells out every character that could control a terminal, line ends included. */
  public static String line(String text) {
    return escape(text, false);
  }

  /** As {@link #line}, but keeps line feeds. The escapes are valid inside a JSON string. */
  public static String lines(String text) {
    return escape(text, true);
  }

  private static String escape(String text, boolean keepsLineFeeds) {
    var out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean isControl = Character.isISOControl(c) || reordersText(c);
      if (isControl && c != '\t' && !(keepsLineFeeds && c == '\n')) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }

  /** Unicode's bidirectional embeddings, overrides and isolates. */
  private static boolean reordersText(char c) {
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  }

  /**
   * Breaks the lines that are wider than a terminal.
   *
   * @param hanging how much more than its line a further row is indented
   * @param columns 0 to leave them whole, as a script expects
   */
  public static String fit(String lines, int hanging, int columns) {
    if (columns == 0) {
      return lines;
    }
    List<String> rows = new ArrayList<>();
    for (String line : lines.split("\n", -1)) {
      String text = line.stripLeading();
      int indent = text.isEmpty() ? 0 : line.length() - text.length();
      LineWrapper.wrap(text, indent, indent + hanging, columns, rows::add);
    }
    return String.join("\n", rows);
  }

  /** Where a job went on from, and why. */
  public static String recovery(Recovery recovery, Result result) {
    if (result.sample() != null) {
      return "from the behaviours that were done: " + line(recovery.cause());
    }
    String place =
        recovery.depth() == 0 ? "the start" : "the checkpoint at depth " + count(recovery.depth());
    return "from " + place + ": " + line(recovery.cause()) + moved(recovery);
  }

  /** A clause on how much of the checkpoint had to be read; empty if that is not known. */
  public static String moved(Recovery recovery) {
    Recovery.Moved moved = recovery.moved();
    return moved == null
        ? ""
        : " (moved %s of %s, and read %s of %s)"
            .formatted(
                count(moved.states()),
                count(moved.ofStates(), "state"),
                bytes(moved.bytes()),
                bytes(moved.ofBytes()));
  }

  /** Why a file operation failed. Java puts only the path in the commonest messages. */
  public static String reason(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return String.valueOf(e instanceof FileSystemException f ? f.getReason() : e.getMessage());
  }

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** A figure in a few characters, such as 12.3M. */
  public static String brief(double number) {
    return number < 1000 ? Long.toString((long) number) : scaled(number, 1000, "kMGTPE", "");
  }

  public static String bytes(long bytes) {
    return bytes < 1024 ? bytes + " B" : scaled((double) bytes, 1024, "KMGTPE", " ") + "iB";
  }

  private static String scaled(double number, int base, String prefixes, String gap) {
    int prefix = 0;
    double scaled = number / base;
    for (; scaled >= base && prefix < prefixes.length() - 1; prefix++) {
      scaled /= base;
    }
    return String.format(Locale.ROOT, "%.1f%s%c", scaled, gap, prefixes.charAt(prefix));
  }

  /** A time as a clock shows it, such as 1:02:03. */
  public static String clock(Duration time) {
    return String.format(
        Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }

  public static String time(Duration time) {
    return time.toMinutes() > 0
        ? clock(time)
        : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }
}
