package fathom.worker.exchange;

import fathom.protocol.FaultKind;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.WorkerFault;
import java.util.List;
import java.util.function.Consumer;

/** A worker's door to the others. It outlives jobs, and whoever made it closes it. */
public interface Exchange extends AutoCloseable {
  /** The exchange of a worker that has no peers. It opens no socket. */
  static Exchange alone() {
    return new NoExchange();
  }

  /** Where other workers reach this one, as {@code host:port}. */
  String address();

  /** Joins a job. The links of the job before must be closed. */
  Links join(Peers peers);

  @Override
  void close();

  /**
   * The workers of a job, as one of them sees it.
   *
   * @param addresses every worker's address, by index
   * @param bufferBytes the native memory that parcels on their way may take
   * @param receiver takes each parcel of this epoch, on a thread of the exchange; while it is busy,
   *     the senders are held back
   * @param alarm learns of a lost peer or a bad frame, and ends any wait
   */
  record Peers(
      long epoch,
      List<String> addresses,
      long bufferBytes,
      Consumer<PeerMessage> receiver,
      FailureLatch alarm) {
    /** Hands a parcel that has arrived to the receiver, and says whether it was of this epoch. */
    public boolean deliver(long parcelEpoch, PeerMessage parcel) {
      // One of an older epoch is from a worker that woke from a stall, and is dropped.
      if (parcelEpoch == epoch) {
        receiver.accept(parcel);
      } else if (parcelEpoch > epoch) {
        alarm.raise(
            new WorkerFault(
                FaultKind.PEER, "states of epoch " + parcelEpoch + " came in epoch " + epoch));
      }
      return parcelEpoch == epoch;
    }
  }

  /** The connections of one job. Any thread may send. */
  interface Links extends AutoCloseable {
    /**
     * Copies a parcel and sends it, by the next {@link #flush} at the latest. It first waits if too
     * much is on its way.
     *
     * @throws Fault if a peer cannot be reached
     */
    void send(int worker, PeerMessage parcel);

    /** Waits until all that was sent has left this process. */
    void flush();

    long sentBytes();

    /** Closes the connections. Once this returns, the receiver is not running and never will. */
    @Override
    void close();
  }
}
