package fathom.tla.replay;

import fathom.model.Finding;
import fathom.model.Trace;

/**
 * The finding at which single-threaded TLC stops, with its trace and its counts at that moment.
 *
 * @param queued the distinct states that have not been expanded
 */
public record FirstFinding(
    Finding finding, Trace trace, long generated, long distinct, long queued) {}
