package fathom.worker.exchange;

import fathom.protocol.FaultKind;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.WorkerFault;
import java.util.List;
import java.util.function.Consumer;

/** Connects a worker to the other workers. It outlives jobs, and whoever made it closes it. */
public interface Exchange extends AutoCloseable {
  /** Where other workers reach this one, as {@code host:port}. */
  String address();

  /** Joins a job. The links of the job before must be closed. */
  Links join(Peers peers);

  @Override
  void close();

  /**
   * The workers of a job, as one of them sees them.
   *
   * @param addresses every worker's address, by index
   * @param bufferBytes the native memory that messages in flight may take
   * @param receiver takes each message of this epoch, on a thread of the exchange; while it is
   *     busy, the senders are held back
   * @param failures is told of a lost peer or a bad frame, and ends any wait
   */
  record Peers(
      long epoch,
      List<String> addresses,
      long bufferBytes,
      Consumer<PeerMessage> receiver,
      FailureLatch failures) {
    /** Passes an incoming message to the receiver, and says whether it was of this epoch. */
    public boolean deliver(long messageEpoch, PeerMessage message) {
      // One of an older epoch is from a worker that woke from a stall, and is dropped.
      if (messageEpoch == epoch) {
        receiver.accept(message);
      } else if (messageEpoch > epoch) {
        failures.raise(
            new WorkerFault(
                FaultKind.PEER, "states of epoch " + messageEpoch + " came in epoch " + epoch));
      }
      return messageEpoch == epoch;
    }
  }

  /** The connections of one job. Any thread may send. */
  interface Links extends AutoCloseable {
    /**
     * Copies a message and sends it, by the next {@link #flush} at the latest. It first waits if
     * too much is in flight.
     *
     * @throws WorkerFault if a peer cannot be reached
     */
    void send(int worker, PeerMessage message);

    /** Waits until all that was sent has left this process. */
    void flush();

    long sentBytes();

    /** Closes the connections. Once this returns, the receiver is not running and never will. */
    @Override
    void close();
  }
}
