package fathom.coordinator;

import fathom.protocol.Progress;
import fathom.protocol.Result;
import fathom.protocol.api.ProgressSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as others see it at one moment.
 *
 * @param note what it waits for, or why it is held or recovers; empty if there is nothing to tell
 * @param cycles null unless a cycle check is running
 * @param soFar the counts and the recoveries; until the job has ended, its verdict means nothing
 *     unless it has violations, whose traces are then still being built
 * @param workers the names of those that hold its shards, in the order of {@link Result#workers}
 * @param checkpointDepth the depth of the checkpoint that it would go back to; 0 if there is none
 * @param commits how many checkpoints this run of the job has committed
 */
public record RunStatus(
    Phase phase,
    String note,
    Progress progress,
    ProgressSnapshot.@Nullable Cycles cycles,
    Result soFar,
    List<String> workers,
    int checkpointDepth,
    long commits) {

  /** What a job is doing. */
  public enum Phase {
    /** It has too few workers. */
    WAITING,
    /** Its workers compile the model, and read the checkpoint if there is one. */
    LOADING,
    SEARCHING,
    /** Its workers write a checkpoint. */
    SAVING,
    /** A disk, the store or the network has a fault. It tries again now and then. */
    HELD,
    ENDED
  }
}
