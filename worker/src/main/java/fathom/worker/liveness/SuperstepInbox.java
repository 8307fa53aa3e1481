package fathom.worker.liveness;

import fathom.worker.candidates.ArrivalCounter;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.ConcurrentSpool;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.resource.FailureLatch;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;

/**
 * Holds each batch of messages, in memory or in a file, until the round after its own. A fast peer
 * sends for the next round while this worker reads the last, so odd and even rounds have separate
 * buffers.
 */
final class SuperstepInbox implements AutoCloseable {
  private static final int NO_ROUND = -1;

  private final RoundBuffer[] byParity;
  private final FailureLatch failures;

  private record RoundBuffer(
      ConcurrentSpool spool, AtomicInteger round, ArrivalCounter batches, AtomicLong bytes) {
    RoundBuffer(GraphStorage storage) {
      this(
          storage.newMessageSpool(),
          new AtomicInteger(NO_ROUND),
          new ArrivalCounter("batches of messages"),
          new AtomicLong());
    }

    void empty() {
      spool.drop();
      batches.reset();
      bytes.set(0);
      round.set(NO_ROUND);
    }
  }

  SuperstepInbox(GraphStorage storage) {
    byParity = new RoundBuffer[] {new RoundBuffer(storage), new RoundBuffer(storage)};
    failures = storage.failures();
  }

  /** Takes a batch, from any thread. */
  void accept(int round, byte[] batch) {
    RoundBuffer waiting = byParity[round & 1];
    int before = waiting.round().getAndSet(round);
    if (before != NO_ROUND && before != round) {
      throw new IllegalStateException("a message of round " + before + " was never read");
    }
    waiting.spool().append(batch);
    waiting.bytes().addAndGet(batch.length);
    waiting.batches().add(1);
  }

  /**
   * Waits for so many batches of a round, passes on all that have arrived with their total size,
   * and returns their number.
   */
  long take(int round, long expected, ObjLongConsumer<List<Block>> reader) {
    RoundBuffer waiting = byParity[round & 1];
    waiting.batches().await(expected, failures);
    List<Block> batches = waiting.spool().seal();
    if (!batches.isEmpty()) {
      reader.accept(batches, waiting.bytes().get());
    }
    waiting.empty();
    return batches.size();
  }

  @Override
  public void close() {
    for (RoundBuffer waiting : byParity) {
      waiting.empty();
    }
  }
}
