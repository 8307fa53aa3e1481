package fathom.worker;

import fathom.worker.exchange.Parcel;
import fathom.worker.resource.Records;

/** The slip that one thread is filling for one owner. It spans blocks, so it is never a crumb. */
final class SlipWriter {
  private static final int LEAST_STATES = 16;
  private static final int MOST_STATES = 2048;

  private final int keeper;
  private final Records records;
  private final int[] rows;

  SlipWriter(int keeper, int recordWidth, long budgetBytes) {
    this.keeper = keeper;
    records = new Records(recordWidth);
    long stateBytes = (long) recordWidth * Long.BYTES + Integer.BYTES;
    rows = new int[(int) Math.max(LEAST_STATES, Math.min(MOST_STATES, budgetBytes / stateBytes))];
  }

  /** Adds a record of a block that is kept from a row on, and says whether the slip is now full. */
  boolean add(Records block, int index, long firstRow) {
    int size = records.size();
    rows[size] = (int) (firstRow + index);
    records.add(block.high(index), block.low(index), size, block.parent(index), block.rank(index));
    return size + 1 == rows.length;
  }

  boolean isEmpty() {
    return records.size() == 0;
  }

  /** Seals the slip. The parcel is good until {@link #clear}. */
  Parcel seal(int depth) {
    return new Parcel(
        Parcel.Kind.SLIP, depth, records, Slip.encode(keeper, rows, records.size()), 0);
  }

  void clear() {
    records.clear();
  }
}
