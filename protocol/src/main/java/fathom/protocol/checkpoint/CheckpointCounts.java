package fathom.protocol.checkpoint;

import fathom.model.Coverage;
import fathom.model.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's counts at a barrier.
 *
 * @param levels the new states at each depth; the last is the frontier
 * @param generated the states generated before the frontier's expansion began
 * @param generatedInLevel those generated since
 * @param remaining how many states of the frontier have not been expanded
 * @param candidates how many candidates of the next level wait at their owners
 * @param coverage what explorers noted, divided as the generated states are
 * @param sample the behaviours that a simulation has completed; a search need not have this field
 */
public record CheckpointCounts(
    List<Long> levels,
    long generated,
    long generatedInLevel,
    long remaining,
    long candidates,
    Coverage coverage,
    Coverage coverageInLevel,
    @Nullable Sample sample) {
  /** The counts of a search that has not begun. */
  public static final CheckpointCounts NONE =
      new CheckpointCounts(List.of(), 0, 0, 0, 0, Coverage.NONE, Coverage.NONE, null);

  public int depth() {
    return levels.size();
  }
}
