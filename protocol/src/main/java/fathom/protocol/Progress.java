package fathom.protocol;

/**
 * How far a search has come, as of its last barrier.
 *
 * @param frontier the states of the deepest level that have not been expanded
 * @param elapsedNanos the time from the start of the search to that barrier
 */
public record Progress(
    int depth, long distinct, long generated, long frontier, long elapsedNanos) {}
