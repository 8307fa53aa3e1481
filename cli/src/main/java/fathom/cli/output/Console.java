package fathom.cli.output;

import fathom.protocol.Status;
import java.io.PrintStream;

/** Keeps the progress line and the other output of a check out of each other's way. */
public final class Console {
  private static final String ERASE_LINE = "\r\u001b[K";

  /** With wrapping off, a line that is too long for the terminal can still be erased. */
  private static final String NO_WRAP = "\u001b[?7l";

  private static final String WRAP = "\u001b[?7h";

  private final PrintStream out;
  private final PrintStream progress;
  private final boolean isLive;
  private final PrintLimit limit = new PrintLimit();
  private long droppedLines;
  private boolean showsProgress;
  private boolean hasEnded;

  /** Makes a console. If {@code isLive}, each line of progress replaces the one before it. */
  public Console(PrintStream out, PrintStream progress, boolean isLive) {
    this.out = out;
    this.progress = progress;
    this.isLive = isLive;
  }

  /** Shows the spec's {@code Print} output in a worker's status. */
  public synchronized void print(Status status) {
    droppedLines += status.droppedLines();
    for (String line : status.printed()) {
      if (limit.admits(System.nanoTime())) {
        show(Text.lines(line) + "\n");
      } else {
        droppedLines++;
      }
    }
  }

  /** Shows a line about the run itself, beside the progress. */
  public synchronized void note(String line) {
    if (!hasEnded) {
      show("");
      progress.println(Text.line(line));
    }
  }

  /** Shows the last words of a check. Nothing is shown after them. */
  public synchronized void end(String text) {
    if (droppedLines > 0) {
      show("(Left out " + Text.count(droppedLines, "more line") + " of Print output.)\n");
    }
    show(Text.lines(text));
    hasEnded = true;
  }

  boolean isLive() {
    return isLive;
  }

  synchronized void progress(String line) {
    if (!hasEnded) {
      progress.print(isLive ? ERASE_LINE + NO_WRAP + line + WRAP : line + "\n");
      progress.flush();
      showsProgress = isLive;
    }
  }

  private void show(String text) {
    if (showsProgress) {
      progress.print(ERASE_LINE);
      progress.flush();
      showsProgress = false;
    }
    if (!hasEnded) {
      out.print(text);
      out.flush();
    }
  }
}
