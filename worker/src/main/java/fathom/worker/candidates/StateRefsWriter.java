package fathom.worker.candidates;

import fathom.worker.exchange.PeerMessage;
import fathom.worker.records.FingerprintRecords;

/**
 * Collects the references that one thread sends to one owner. They may span several blocks, so
 * messages stay large even with many owners.
 */
public final class StateRefsWriter {
  private static final int MIN_STATES = 16;
  private static final int MAX_STATES = 2048;

  private final int sender;
  private final FingerprintRecords records;
  private final int[] rows;

  public StateRefsWriter(int sender, int recordWidth, long budgetBytes) {
    this.sender = sender;
    records = new FingerprintRecords(recordWidth);
    long stateBytes = (long) recordWidth * Long.BYTES + Integer.BYTES;
    rows = new int[(int) Math.max(MIN_STATES, Math.min(MAX_STATES, budgetBytes / stateBytes))];
  }

  /**
   * Adds a record of a block that is retained from {@code firstRow} on, and says whether the
   * message is now full.
   */
  public boolean add(FingerprintRecords block, int index, long firstRow) {
    int size = records.size();
    rows[size] = (int) (firstRow + index);
    records.add(block.high(index), block.low(index), size, block.parent(index), block.rank(index));
    return size + 1 == rows.length;
  }

  public boolean isEmpty() {
    return records.size() == 0;
  }

  /** Makes the message, which is valid until {@link #clear}. */
  public PeerMessage seal(int depth) {
    return new PeerMessage(
        PeerMessage.Kind.STATE_REFS,
        depth,
        records,
        StateRefs.encode(sender, rows, records.size()),
        0);
  }

  public void clear() {
    records.clear();
  }
}
