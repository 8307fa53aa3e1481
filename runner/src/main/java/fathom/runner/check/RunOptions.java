package fathom.runner.check;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a check uses this machine.
 *
 * @param nodes how many worker processes to start; 0 for one worker inside this process
 * @param threads for each worker
 * @param dir null for a scratch directory
 * @param checkpoints the store's location; null for a directory inside {@code dir}
 * @param cyclesAtEnd whether liveness is checked only once the search has ended
 */
public record RunOptions(
    int nodes,
    int threads,
    @Nullable Path dir,
    @Nullable String checkpoints,
    Start start,
    boolean directReads,
    boolean cyclesAtEnd) {
  /** Where a check starts. */
  public enum Start {
    AFRESH,
    /** From the last checkpoint, which must be of the spec that is named. */
    RESUME,
    /** From the last checkpoint, with the spec that it holds. */
    RESUME_STORED
  }

  public RunOptions withDir(@Nullable Path other) {
    return new RunOptions(nodes, threads, other, checkpoints, start, directReads, cyclesAtEnd);
  }
}
