package fathom.worker.candidates;

import fathom.worker.exchange.PeerMessage;
import fathom.worker.resource.FingerprintRecords;

/** The slip that one thread is filling for one owner. It spans blocks, so it is never a crumb. */
public final class StateRefsWriter {
  private static final int LEAST_STATES = 16;
  private static final int MOST_STATES = 2048;

  private final int keeper;
  private final FingerprintRecords records;
  private final int[] rows;

  public StateRefsWriter(int keeper, int recordWidth, long budgetBytes) {
    this.keeper = keeper;
    records = new FingerprintRecords(recordWidth);
    long stateBytes = (long) recordWidth * Long.BYTES + Integer.BYTES;
    rows = new int[(int) Math.max(LEAST_STATES, Math.min(MOST_STATES, budgetBytes / stateBytes))];
  }

  /** Adds a record of a block that is kept from a row on, and says whether the slip is now full. */
  public boolean add(FingerprintRecords block, int index, long firstRow) {
    int size = records.size();
    rows[size] = (int) (firstRow + index);
    records.add(block.high(index), block.low(index), size, block.parent(index), block.rank(index));
    return size + 1 == rows.length;
  }

  public boolean isEmpty() {
    return records.size() == 0;
  }

  /** Seals the slip. The parcel is good until {@link #clear}. */
  public PeerMessage seal(int depth) {
    return new PeerMessage(
        PeerMessage.Kind.SLIP, depth, records, StateRefs.encode(keeper, rows, records.size()), 0);
  }

  public void clear() {
    records.clear();
  }
}
