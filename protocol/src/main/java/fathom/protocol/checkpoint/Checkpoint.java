package fathom.protocol.checkpoint;

import fathom.protocol.Result;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One consistent cut of a search, taken at a barrier while no state is in flight. The field names
 * are stored.
 *
 * @param endings the violations that count already
 * @param unfinished those of the frontier, which count once all of it has been expanded
 * @param look null if there has been no cycle check
 * @param declared null unless this is a second search, without the reductions that are not proved
 * @param broken the traces to the rules that a search which keeps going has found to be broken
 */
public record Checkpoint(
    CheckpointCounts counts,
    List<ViolationSite> endings,
    List<ViolationSite> unfinished,
    Sections sections,
    @Nullable CycleCheckProgress look,
    @Nullable DeclaredSearch declared,
    List<Result.Violation> broken) {
  /** A checkpoint of format 1 may lack {@code broken}. */
  public Checkpoint {
    broken = Objects.requireNonNullElse(broken, List.of());
  }

  /** Returns the checkpoint of a job that saves its counts, and no state. */
  public static Checkpoint ofCounts(CheckpointCounts counts, Sections sections) {
    return new Checkpoint(counts, List.of(), List.of(), sections, null, null, List.of());
  }
}
