package fathom.protocol.checkpoint;

/**
 * How far the latest cycle check has come.
 *
 * @param states how many expanded states it covers
 * @param cleared how many patterns, from the first, have no cycle among them
 * @param pass the pass over the next pattern's SCC candidates; 0 if the checkpoint's are not to be
 *     used
 * @param suspects how many of those are left
 */
public record CycleCheckProgress(long states, int cleared, int pass, long suspects) {}
