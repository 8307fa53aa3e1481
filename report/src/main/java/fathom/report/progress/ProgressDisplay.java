package fathom.report.progress;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Shows screen after screen: each in place on a terminal, and ever more rarely in a log. */
public final class ProgressDisplay {
  private static final Duration FIRST_LOG_GAP = Duration.ofSeconds(5);
  private static final Duration LAST_LOG_GAP = Duration.ofMinutes(1);

  private final Console console;
  private final LongSupplier clockNanos;
  private final long startNanos;
  private long nextLineNanos;
  private List<String> logged = List.of();
  private final boolean logsNotices;

  /**
   * Makes a display.
   *
   * @param logsNotices whether a log gets the title, each notice, and a first line at once;
   *     otherwise a short run leaves nothing there
   */
  public ProgressDisplay(Console console, boolean logsNotices, LongSupplier clockNanos) {
    this.console = console;
    this.logsNotices = logsNotices;
    this.clockNanos = clockNanos;
    startNanos = clockNanos.getAsLong();
    nextLineNanos = logsNotices ? 0 : FIRST_LOG_GAP.toNanos();
  }

  public void show(ProgressScreen screen) {
    if (console.isLive()) {
      console.draw(screen.fit(Terminal.measure()));
      return;
    }
    if (logsNotices) {
      List<String> notices = new ArrayList<>(List.of(screen.title()));
      notices.addAll(screen.notices());
      notices.stream()
          .filter(line -> !line.isEmpty() && !logged.contains(line))
          .forEach(console::note);
      logged = notices;
    }
    long nanos = clockNanos.getAsLong() - startNanos;
    if (nanos >= nextLineNanos && !screen.line().isEmpty()) {
      console.note(screen.line());
      nextLineNanos =
          nanos + Math.min(LAST_LOG_GAP.toNanos(), Math.max(FIRST_LOG_GAP.toNanos(), nanos / 4));
    }
  }
}
