package fathom.coordinator.round;

import fathom.model.Finding;
import fathom.protocol.Result;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Report;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One epoch's share of a search or a simulation, as a chain of {@link Round}s on workers that do
 * not fail. Faults and checkpoints are the epoch's business, which it attends to at each {@link
 * Barrier}.
 */
public interface Exploration {
  /**
   * Opens the first round, once the workers have loaded the model.
   *
   * @param site needed only to resume from a checkpoint
   */
  Round<?> start(Report.Loaded loaded, @Nullable CheckpointLocation site);

  /** The checkpoint of the current barrier, given the sections that the workers have written. */
  Checkpoint checkpoint(Sections sections);

  /** Whether a checkpoint now would keep the work in progress. */
  default boolean isAtRest() {
    return true;
  }

  /** Whether it is doing again what it did before its checkpoint, or is about to end. */
  default boolean isCatchingUp() {
    return false;
  }

  /** Whether it has found more states than it may expand. */
  default boolean isOverBudget() {
    return false;
  }

  /** The findings that decide the verdict, from the moment when only their traces are lacking. */
  default List<Finding> decisiveFindings() {
    return List.of();
  }

  /** The violations that have their traces. A search that keeps going has some before its end. */
  default List<Result.Violation> violations() {
    return List.of();
  }

  /** Whether it has kept going, past its violations, through the whole space. */
  default boolean isExhaustive() {
    return false;
  }

  /** Why it may have missed a violation; empty unless it has run out of states. */
  default List<String> approximations() {
    return List.of();
  }

  /** The progress of the cycle check; null unless one is running. */
  default ProgressSnapshot.@Nullable Cycles cycles() {
    return null;
  }
}
