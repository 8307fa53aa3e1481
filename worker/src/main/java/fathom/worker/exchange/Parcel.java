package fathom.worker.exchange;

import fathom.worker.resource.Records;

/**
 * A batch of candidates for one worker. It needs nothing else to be understood.
 *
 * <p>One without records is a <em>letter</em> of the search for cycles, and its depth is a round.
 *
 * @param depth the level that they are candidates for
 * @param records one for each state of the block, with its index there as the row
 * @param place how far through the sender's frontier their parents were, from 0 to 1
 */
public record Parcel(int depth, Records records, byte[] block, float place) {
  public static Parcel letter(int round, byte[] content) {
    return new Parcel(round, new Records(Records.PLAIN), content, 0);
  }

  public boolean isLetter() {
    return records.size() == 0;
  }
}
