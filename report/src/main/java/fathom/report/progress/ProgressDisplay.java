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
  private List<String> told = List.of();
  private final boolean logsNews;

  /**
   * Makes a display.
   *
   * @param logsNews whether a log gets the title, each notice, and a first line at once; otherwise
   *     a short run leaves nothing there
   */
  public ProgressDisplay(Console console, boolean logsNews, LongSupplier clockNanos) {
    this.console = console;
    this.logsNews = logsNews;
    this.clockNanos = clockNanos;
    startNanos = clockNanos.getAsLong();
    nextLineNanos = logsNews ? 0 : FIRST_LOG_GAP.toNanos();
  }

  public void show(ProgressScreen screen) {
    if (console.isLive()) {
      console.draw(screen.fit(Terminal.measure()));
      return;
    }
    if (logsNews) {
      List<String> news = new ArrayList<>(List.of(screen.title()));
      news.addAll(screen.notices());
      news.stream().filter(line -> !line.isEmpty() && !told.contains(line)).forEach(console::note);
      told = news;
    }
    long nanos = clockNanos.getAsLong() - startNanos;
    if (nanos >= nextLineNanos && !screen.line().isEmpty()) {
      console.note(screen.line());
      nextLineNanos =
          nanos + Math.min(LAST_LOG_GAP.toNanos(), Math.max(FIRST_LOG_GAP.toNanos(), nanos / 4));
    }
  }
}
