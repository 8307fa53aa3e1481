package fathom.worker.exchange;

import fathom.worker.resource.Records;

/**
 * A batch of candidates for one worker. It needs nothing else to be understood.
 *
 * @param depth the level that they are candidates for
 * @param records one for each state of the block, with its index there as the row
 */
public record Parcel(int depth, Records records, byte[] block) {}
