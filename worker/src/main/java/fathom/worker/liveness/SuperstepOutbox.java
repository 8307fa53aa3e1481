package fathom.worker.liveness;

import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Collects a round's messages into batches for the other workers, and counts the batches. */
final class SuperstepOutbox {
  private static final int BATCH_BYTES = 32 << 10;

  private final Exchange.Links links;
  private final ByteBuffer[] open;
  private final long[] sent;
  private int round;

  SuperstepOutbox(Exchange.Links links, int workers) {
    this.links = links;
    open = new ByteBuffer[workers];
    Arrays.fill(open, ByteBuffer.allocate(0));
    sent = new long[workers];
  }

  static ByteBuffer read(byte[] batch) {
    return ByteBuffer.wrap(batch).order(ByteOrder.LITTLE_ENDIAN);
  }

  void beginRound(int number) {
    round = number;
    Arrays.fill(sent, 0);
  }

  /** Returns the worker's open batch, with room for one message of this size. */
  ByteBuffer to(int worker, int bytes) {
    if (open[worker].remaining() < bytes) {
      flush(worker);
      if (open[worker].capacity() < bytes) {
        open[worker] = read(new byte[BATCH_BYTES + bytes]);
      }
    }
    return open[worker];
  }

  /** Sends a complete batch. */
  void send(int worker, byte[] batch) {
    links.send(worker, new PeerMessage(PeerMessage.Kind.SUPERSTEP, round, batch, 0));
    sent[worker]++;
  }

  private void flush(int worker) {
    if (open[worker].position() > 0) {
      byte[] batch = new byte[open[worker].position()];
      open[worker].flip().get(batch).clear();
      send(worker, batch);
    }
  }

  /** Sends what is left, and returns how many batches each worker was sent in the round. */
  long[] endRound() {
    for (int worker = 0; worker < open.length; worker++) {
      flush(worker);
    }
    links.flush();
    return sent.clone();
  }
}
