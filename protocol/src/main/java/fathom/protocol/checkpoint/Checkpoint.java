package fathom.protocol.checkpoint;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One consistent cut of a search, taken at a barrier while no state is in flight. The field names
 * are stored.
 *
 * @param endings the violations that count already
 * @param unfinished those of the frontier, which count once all of it has been expanded
 * @param look null if there has been no cycle check
 * @param declared null unless this is a second search, without the reductions that are not proved
 */
public record Checkpoint(
    CheckpointCounts counts,
    List<ViolationSite> endings,
    List<ViolationSite> unfinished,
    Sections sections,
    @Nullable CycleCheckProgress look,
    @Nullable DeclaredSearch declared) {}
