package fathom.worker.exchange;

import fathom.worker.records.FingerprintRecords;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A self-contained message from one worker to another.
 *
 * @param depth the level of its states, or the round of a superstep
 * @param records one for each candidate, with its index in the block as the row
 * @param place where in the frontier the block's states or their parents were, which orders blocks
 */
public record PeerMessage(
    Kind kind, int depth, FingerprintRecords records, byte[] block, float place) {
  /** What the block is. The wire has the ordinal. */
  public enum Kind {
    /** The candidates' states. */
    STATES,
    /** References to the candidates' states, which the sender retains. */
    STATE_REFS,
    /** Which of the receiver's retained states are new. It starts with their number. */
    ANSWER,
    /** Some of the sender's frontier. It starts with the number of states. */
    STOLEN_WORK,
    /** A batch of messages of a cycle check. */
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
