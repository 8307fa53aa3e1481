package fathom.runner;

import fathom.coordinator.RunStatus;
import fathom.coordinator.progress.ProgressMeter;
import fathom.report.progress.Console;
import fathom.report.progress.ProgressDisplay;
import fathom.report.progress.ProgressScreen;
import java.util.List;
import java.util.function.Supplier;

/** Shows the progress of a check in this process. */
public final class ProgressTicker implements AutoCloseable {
  private static final long TICK_MILLIS = 500;

  private final Thread thread;

  private ProgressTicker(Thread thread) {
    this.thread = thread;
  }

  /** Shows progress from a thread of its own, until it is closed or the console ends. */
  public static ProgressTicker start(
      String title, int maxDepth, Supplier<RunStatus> source, Console console) {
    var thread = new Thread(() -> tick(title, maxDepth, source, console), "fathom-progress");
    thread.setDaemon(true);
    thread.start();
    return new ProgressTicker(thread);
  }

  private static void tick(
      String title, int maxDepth, Supplier<RunStatus> source, Console console) {
    try {
      // A short check loads nothing of what follows.
      Thread.sleep(TICK_MILLIS);
      var gauge = new ProgressMeter(source, maxDepth, System::nanoTime);
      var display = new ProgressDisplay(console, false, System::nanoTime);
      while (true) {
        try {
          display.show(new ProgressScreen(title, ProgressMeter.noteOn(source.get()), gauge.read()));
        } catch (OutOfMemoryError e) {
          // The search has filled the heap, and it is for the search to say so.
        }
        Thread.sleep(TICK_MILLIS);
      }
    } catch (InterruptedException closed) {
      console.draw(List.of());
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
