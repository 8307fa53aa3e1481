package fathom.cli.output;

import fathom.protocol.Progress;
import java.time.Duration;
import java.util.function.Supplier;

/** Shows a search's progress: often on a terminal, and ever more rarely in a log. */
public final class Ticker {
  private static final long LIVE_MILLIS = 500;
  private static final long FIRST_LOG_MILLIS = 5_000;
  private static final long LAST_LOG_MILLIS = 60_000;
  private static final long RATE_WINDOW_NANOS = 3_000_000_000L;

  private Progress base = new Progress(0, 0, 0, 0, 0);
  private double generatedPerSecond;

  Ticker() {}

  /** Shows progress from a thread of its own, until the console or the JVM ends. */
  public static void start(Supplier<Progress> source, Console console) {
    var thread = new Thread(() -> new Ticker().tick(source, console), "fathom-progress");
    thread.setDaemon(true);
    thread.start();
  }

  private void tick(Supplier<Progress> source, Console console) {
    long startNanos = System.nanoTime();
    Duration time = Duration.ZERO;
    try {
      while (true) {
        long logMillis = Math.min(LAST_LOG_MILLIS, Math.max(FIRST_LOG_MILLIS, time.toMillis() / 4));
        Thread.sleep(console.isLive() ? LIVE_MILLIS : logMillis);
        time = Duration.ofNanos(System.nanoTime() - startNanos);
        console.progress(line(source.get(), time));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The rate is of generated states, since the distinct ones are known only level by level. */
  String line(Progress now, Duration time) {
    long nanos = now.elapsedNanos() - base.elapsedNanos();
    if (nanos >= RATE_WINDOW_NANOS || (nanos > 0 && base.elapsedNanos() == 0)) {
      generatedPerSecond = (now.generated() - base.generated()) * 1e9 / (double) nanos;
      base = nanos >= RATE_WINDOW_NANOS ? now : base;
    }
    return String.join(
        "  ",
        Text.clock(time),
        "depth " + Text.count(now.depth()),
        Text.count(now.distinct()) + " distinct",
        Text.brief((double) now.frontier()) + " in frontier",
        Text.brief(generatedPerSecond) + " generated/s");
  }
}
