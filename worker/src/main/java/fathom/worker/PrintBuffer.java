package fathom.worker;

import fathom.protocol.Usage;
import fathom.protocol.WorkerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Holds the spec's {@code Print} output until the next report, and drops what comes too fast. */
final class PrintBuffer implements Consumer<String> {
  static final int BURST_LINES = 10_000;
  static final int LINES_PER_SECOND = 1000;
  static final int MAX_LINE_CHARS = 1 << 16;
  private static final int MAX_REPORT_CHARS = 1 << 18;

  private final LongSupplier clockNanos;
  private final List<String> lines = new ArrayList<>();
  private int chars;
  private long dropped;
  private double allowedLines = BURST_LINES;
  private long refilledNanos;

  PrintBuffer(LongSupplier clockNanos) {
    this.clockNanos = clockNanos;
    refilledNanos = clockNanos.getAsLong();
  }

  @Override
  public synchronized void accept(String line) {
    if (lines.size() == WorkerStatus.MAX_PRINTED_LINES
        || chars >= MAX_REPORT_CHARS
        || !isAllowed()) {
      dropped++;
      return;
    }
    int excess = line.length() - MAX_LINE_CHARS;
    String kept =
        excess <= 0
            ? line
            : line.substring(0, MAX_LINE_CHARS) + "... (" + excess + " more characters)";
    lines.add(kept);
    chars += kept.length();
    allowedLines--;
  }

  private boolean isAllowed() {
    long nowNanos = clockNanos.getAsLong();
    double earned = (nowNanos - refilledNanos) / 1e9 * LINES_PER_SECOND;
    allowedLines = Math.min(BURST_LINES, allowedLines + earned);
    refilledNanos = nowNanos;
    return allowedLines >= 1;
  }

  /** Makes a report's status from the output since the last one. */
  synchronized WorkerStatus takeStatus(long epoch, Usage usage) {
    WorkerStatus status = new WorkerStatus(epoch, List.copyOf(lines), dropped, usage);
    lines.clear();
    chars = 0;
    dropped = 0;
    return status;
  }
}
