package fathom.runner.check;

import fathom.coordinator.RunStatus;
import fathom.coordinator.progress.ProgressMeter;
import fathom.report.progress.Console;
import fathom.report.progress.ProgressDisplay;
import fathom.report.progress.ProgressScreen;
import java.util.function.Supplier;

/** Shows the progress of a check in this process. */
final class ProgressTicker {
  private static final long TICK_MILLIS = 500;

  private ProgressTicker() {}

  /** Shows progress from a thread of its own, until the console ends. */
  static void start(String title, int maxDepth, Supplier<RunStatus> source, Console console) {
    var thread = new Thread(() -> tick(title, maxDepth, source, console), "fathom-progress");
    thread.setDaemon(true);
    thread.start();
  }

  private static void tick(
      String title, int maxDepth, Supplier<RunStatus> source, Console console) {
    try {
      // A short check loads nothing of what follows.
      Thread.sleep(TICK_MILLIS);
      var meter = new ProgressMeter(source, maxDepth, System::nanoTime);
      var display = new ProgressDisplay(console, false, System::nanoTime);
      while (true) {
        try {
          display.show(new ProgressScreen(title, ProgressMeter.noteOn(source.get()), meter.read()));
        } catch (OutOfMemoryError e) {
          // The search has filled the heap, and it is for the search to say so.
        }
        Thread.sleep(TICK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
