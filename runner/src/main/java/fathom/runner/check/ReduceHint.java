package fathom.runner.check;

import fathom.model.Explorer;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import java.util.function.Consumer;

/**
 * Looks for what {@code --reduce} would gain, beside a search that does not use it. The search
 * never waits for it. A large spec takes longer to analyse, so that is done only if its search
 * lasts.
 */
final class ReduceHint {
  private static final int SMALL_SPEC_CHARS = 12_000;
  private static final long LARGE_SPEC_DELAY_MILLIS = 3_000;

  /** How long the summary of a small spec waits for the look, so that the output is the same. */
  private static final long PATIENCE_MILLIS = 500;

  private final FrontEnd.Parsed parsed;
  private final Consumer<String> notes;
  private final boolean isSmall;
  private final Thread thread = new Thread(null, this::look, "fathom-hint", Explorer.STACK_BYTES);
  private boolean isOver;

  ReduceHint(FrontEnd.Parsed parsed, Consumer<String> notes) {
    this.parsed = parsed;
    this.notes = notes;
    int chars = 0;
    for (String module : parsed.sources().modules().values()) {
      chars += module.length();
    }
    isSmall = chars <= SMALL_SPEC_CHARS;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  private void look() {
    try {
      Thread.sleep(isSmall ? 0 : LARGE_SPEC_DELAY_MILLIS);
      String gain = TlaModels.gainOfReducing(parsed.spec());
      synchronized (this) {
        if (gain != null && !isOver) {
          notes.accept("Hint: --reduce can merge states that differ only in " + gain + ".");
        }
      }
    } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
      // The search has ended, or will say itself what is wrong with the spec.
    }
  }

  /** Makes sure that no hint comes after this. */
  void end() throws InterruptedException {
    if (isSmall) {
      thread.join(PATIENCE_MILLIS);
    }
    synchronized (this) {
      isOver = true;
    }
    thread.interrupt();
  }
}
