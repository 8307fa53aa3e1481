package fathom.worker.liveness;

import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Collects a round's messages into batches for the other workers, and counts the batches. Each
 * thread fills batches of its own.
 */
final class SuperstepOutbox {
  private static final int BATCH_BYTES = 32 << 10;
  private static final int LEAST_BATCH_BYTES = 1 << 10;

  private final Exchange.Links links;
  private final int batchBytes;
  private final Writer[] writers;
  private final AtomicLongArray sent;
  private int round;

  /** Makes an outbox whose open batches together take about so much at most. */
  SuperstepOutbox(Exchange.Links links, int workers, int threads, long budgetBytes) {
    this.links = links;
    batchBytes =
        (int) Math.max(LEAST_BATCH_BYTES, Math.min(BATCH_BYTES, budgetBytes / workers / threads));
    sent = new AtomicLongArray(workers);
    writers = new Writer[threads];
    Arrays.setAll(writers, thread -> new Writer());
  }

  static ByteBuffer read(byte[] batch) {
    return ByteBuffer.wrap(batch).order(ByteOrder.LITTLE_ENDIAN);
  }

  void beginRound(int number) {
    round = number;
  }

  Writer writer(int thread) {
    return writers[thread];
  }

  /** Sends what is left, and returns how many batches each worker was sent in the round. */
  long[] endRound() {
    long[] batches = new long[sent.length()];
    for (int worker = 0; worker < batches.length; worker++) {
      // The threads' last batches are joined, so that a small round has one for each worker.
      for (int thread = 1; thread < writers.length; thread++) {
        ByteBuffer rest = writers[thread].open[worker];
        if (rest.position() > 0) {
          writers[0].to(worker, rest.position()).put(rest.flip());
          rest.clear();
        }
      }
      writers[0].flush(worker);
      batches[worker] = sent.getAndSet(worker, 0);
    }
    links.flush();
    return batches;
  }

  /** One thread's open batches. */
  final class Writer {
    private final ByteBuffer[] open = new ByteBuffer[sent.length()];

    private Writer() {
      Arrays.fill(open, ByteBuffer.allocate(0));
    }

    /** Returns the worker's open batch, with room for one message of this size. */
    ByteBuffer to(int worker, int bytes) {
      if (open[worker].remaining() < bytes) {
        flush(worker);
        if (open[worker].capacity() < bytes) {
          open[worker] = read(new byte[batchBytes + bytes]);
        }
      }
      return open[worker];
    }

    /** Sends a complete batch. */
    void send(int worker, byte[] batch) {
      links.send(worker, new PeerMessage(PeerMessage.Kind.SUPERSTEP, round, batch, 0));
      sent.incrementAndGet(worker);
    }

    private void flush(int worker) {
      if (open[worker].position() > 0) {
        byte[] batch = new byte[open[worker].position()];
        open[worker].flip().get(batch).clear();
        send(worker, batch);
      }
    }
  }
}
