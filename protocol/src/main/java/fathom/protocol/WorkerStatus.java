package fathom.protocol;

import java.util.List;

/**
 * What a worker says with every report.
 *
 * @param epoch the epoch of the command that is being answered
 * @param printed the spec's {@code Print} output since the last report, at most {@link
 *     #MAX_PRINTED_LINES} lines
 * @param droppedLines how many more lines were printed than fitted
 */
public record WorkerStatus(long epoch, List<String> printed, long droppedLines, Usage usage) {
  /** The most lines of {@code Print} output that one report carries. */
  public static final int MAX_PRINTED_LINES = 1000;

  /** A status with nothing to tell. */
  public static WorkerStatus of(long epoch) {
    return new WorkerStatus(epoch, List.of(), 0, Usage.NONE);
  }
}
