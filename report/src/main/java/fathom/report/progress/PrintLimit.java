package fathom.report.progress;

/** Bounds the rate of a spec's {@code Print} output, which can come from every state. */
public final class PrintLimit {
  public static final int FREE_LINES = 10_000;
  public static final int LINES_PER_SECOND = 100;
  private static final long SECOND_NANOS = 1_000_000_000;

  private int allowance = FREE_LINES;
  private long lastLineNanos;

  /** Whether a line may be shown now. If so, it is counted. */
  public boolean admits(long nowNanos) {
    if (allowance == 0) {
      if (nowNanos - lastLineNanos < SECOND_NANOS) {
        return false;
      }
      allowance = LINES_PER_SECOND;
    }
    allowance--;
    lastLineNanos = nowNanos;
    return true;
  }
}
