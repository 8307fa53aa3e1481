package fathom.worker.exchange;

import fathom.worker.records.FingerprintRecords;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What one worker sends another at a time. It needs nothing else to be understood.
 *
 * @param depth the level that its states are of; for a letter, the round
 * @param records one for each candidate, with its index in the block or the slip as the row
 * @param place where in the frontier the block's states or their parents were, which orders blocks
 */
public record PeerMessage(
    Kind kind, int depth, FingerprintRecords records, byte[] block, float place) {
  /** What the block is. The wire has the ordinal. */
  public enum Kind {
    /** The candidates' states. */
    STATES,
    /** Where the candidates' states are kept. */
    STATE_REFS,
    /** Which kept states are new. It starts with their number. */
    ANSWER,
    /** Some of the sender's frontier. It starts with the number of states. */
    STOLEN_WORK,
    /** Messages of the search for cycles. */
    SUPERSTEP
  }

  /** Makes one that has no candidates. */
  public PeerMessage(Kind kind, int depth, byte[] block, float place) {
    this(kind, depth, new FingerprintRecords(FingerprintRecords.PLAIN), block, place);
  }

  /** How many states it is about. */
  public int states() {
    return startsWithCount()
        ? ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).getInt()
        : records.size();
  }

  boolean startsWithCount() {
    return kind == Kind.ANSWER || kind == Kind.STOLEN_WORK;
  }
}
