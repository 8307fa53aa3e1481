package fathom.worker.liveness;

import fathom.worker.frontier.Block;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.PagePool;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds each batch of messages, in memory or in a file, until the round after its own. A fast peer
 * sends for the next round while this worker reads the last, so odd and even rounds have separate
 * buffers.
 */
final class SuperstepInbox implements AutoCloseable {
  private final RoundBuffer[] byParity;
  private final IoBuffer buffer;
  private final FailureLatch failures;

  SuperstepInbox(GraphStorage storage) {
    byParity = new RoundBuffer[] {new RoundBuffer(storage), new RoundBuffer(storage)};
    buffer = storage.newBuffer();
    failures = storage.failures();
  }

  /** Takes a batch, from any thread. */
  void accept(int round, byte[] batch) {
    byParity[round & 1].add(round, batch);
  }

  /**
   * Waits for so many batches of a round, passes on all that have arrived, and returns their
   * number.
   */
  long take(int round, long expected, Consumer<byte[]> reader) {
    RoundBuffer waiting = byParity[round & 1];
    failures.await("messages from other workers", millis -> waiting.reaches(expected, millis));
    List<Block> batches = waiting.seal();
    for (Block batch : batches) {
      failures.check();
      reader.accept(batch.content().read(buffer));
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

  private static final class RoundBuffer {
    private final Spool spool;
    private final PagePool.Local pool;
    private int round;
    private long count;

    RoundBuffer(GraphStorage storage) {
      spool = storage.newMessageSpool();
      pool = storage.newLocalPool();
    }

    synchronized void add(int ofRound, byte[] batch) {
      if (count > 0 && ofRound != round) {
        throw new IllegalStateException("a message of round " + round + " was never read");
      }
      round = ofRound;
      spool.append(batch, count++, 1, 0, false, pool);
      notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops, and checks for failures.
    synchronized boolean reaches(long expected, long millis) throws InterruptedException {
      if (count < expected) {
        wait(millis);
      }
      return count >= expected;
    }

    synchronized List<Block> seal() {
      return List.copyOf(spool.seal());
    }

    synchronized void empty() {
      spool.drop(pool);
      count = 0;
    }
  }
}
