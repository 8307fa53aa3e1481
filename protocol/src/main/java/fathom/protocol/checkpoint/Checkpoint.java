package fathom.protocol.checkpoint;

import java.util.List;

/**
 * One consistent cut of a search, taken at a barrier while no state is in flight.
 *
 * @param endings the findings that count already
 * @param unfinished those of the frontier, which count once all of it has been expanded
 */
public record Checkpoint(
    Counts counts, List<Ending> endings, List<Ending> unfinished, Sections sections) {}
