package fathom.report.progress;

import fathom.protocol.WorkerStatus;
import fathom.report.text.TextFormat;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Consumer;

/** Prints a check's output without mixing it into the live progress screen. */
public final class Console {
  private static final String ERASE_BELOW = "\u001b[J";

  /** With wrapping off, a line takes one row whatever the width of its characters. */
  private static final String NO_WRAP = "\u001b[?7l";

  private static final String WRAP = "\u001b[?7h";

  private final PrintStream out;
  private final PrintStream progress;
  private final boolean isLive;
  private final PrintLimit limit = new PrintLimit();
  private long droppedLines;
  private int screenRows;
  private boolean hasEnded;

  /** Makes a console. If {@code isLive}, each screen of progress replaces the one before it. */
  public Console(PrintStream out, PrintStream progress, boolean isLive) {
    this.out = out;
    this.progress = progress;
    this.isLive = isLive;
  }

  /** Shows the spec's {@code Print} output in a worker's status. */
  public synchronized void print(WorkerStatus status) {
    droppedLines += status.droppedLines();
    status.printed().forEach(this::print);
  }

  /** Shows one line of the spec's {@code Print} output. */
  public synchronized void print(String line) {
    if (limit.admits(System.nanoTime())) {
      show(out, TextFormat.lines(line) + "\n");
    } else {
      droppedLines++;
    }
  }

  /** Shows a line that stays, where the progress goes. */
  public synchronized void note(String line) {
    show(progress, TextFormat.line(line) + "\n");
  }

  /** Shows the last output of a check. Nothing is shown after it. */
  public void end(String text) {
    endInPieces(sink -> sink.accept(text));
  }

  /** As {@link #end}, for a text that a writer passes to a sink piece by piece. */
  public synchronized void endInPieces(Consumer<Consumer<String>> writer) {
    if (droppedLines > 0) {
      show(
          out, "(Left out " + TextFormat.count(droppedLines, "more line") + " of Print output.)\n");
    }
    writer.accept(piece -> show(out, TextFormat.lines(piece)));
    hasEnded = true;
  }

  /** Returns the width that a result is to fit, or 0 if there is none. */
  public int columns() {
    return Terminal.width(isLive);
  }

  boolean isLive() {
    return isLive;
  }

  /** Replaces the screen in one write, so that it does not flicker. The cursor rests below it. */
  public synchronized void draw(List<String> lines) {
    if (hasEnded || (screenRows == 0 && lines.isEmpty())) {
      return;
    }
    var text = new StringBuilder(screenRows == 0 ? "\r" : "\r\u001b[" + screenRows + "A");
    text.append(ERASE_BELOW).append(NO_WRAP);
    lines.forEach(line -> text.append(line).append('\n'));
    progress.print(text.append(WRAP));
    progress.flush();
    screenRows = lines.size();
  }

  private void show(PrintStream stream, String text) {
    draw(List.of());
    if (!hasEnded) {
      stream.print(text);
      stream.flush();
    }
  }
}
