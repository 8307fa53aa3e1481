package fathom.worker.search;

import fathom.model.Explorer;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.records.FingerprintRecords;

/** The batch of states that one thread is filling, either for one worker or to retain. */
final class Outbox {
  private static final int FIRST_STATES = 64;
  private static final int MIN_STATES = 16;
  private static final int MAX_STATES = 2048;
  private static final int MAX_BYTES = 1 << 20;

  private final Explorer.Batch batch;
  private final FingerprintRecords records;
  private final long budgetBytes;
  private int fullStates = FIRST_STATES;

  Outbox(Explorer.Batch batch, int recordWidth, long budgetBytes) {
    this.batch = batch;
    this.records = new FingerprintRecords(recordWidth);
    this.budgetBytes = Math.min(MAX_BYTES, budgetBytes);
  }

  /** Adds the state that the explorer is handing over, and says whether the batch is now full. */
  boolean add(long high, int low, long parent, long rank) {
    batch.add();
    records.add(high, low, records.size(), parent, rank);
    return records.size() >= fullStates;
  }

  boolean isEmpty() {
    return records.size() == 0;
  }

  /** Seals the batch. The message is valid until {@link #clear}. */
  PeerMessage seal(int depth, float place) {
    byte[] block = batch.seal();
    if (records.size() >= fullStates) {
      // Only a sealed block shows how large the states are.
      long stateBytes = block.length / records.size() + (long) records.width() * Long.BYTES;
      fullStates = (int) Math.max(MIN_STATES, Math.min(MAX_STATES, budgetBytes / stateBytes));
    }
    return new PeerMessage(PeerMessage.Kind.STATES, depth, records, block, place);
  }

  void clear() {
    records.clear();
  }
}
