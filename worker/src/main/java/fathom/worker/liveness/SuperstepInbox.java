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
 * Keeps each letter, in memory or in a file, until the round after its own. A quick peer writes for
 * the next round while this worker reads the last, so odd and even rounds have a tray each.
 */
final class SuperstepInbox implements AutoCloseable {
  private final Tray[] trays;
  private final IoBuffer buffer;
  private final FailureLatch alarm;

  SuperstepInbox(GraphStorage resources) {
    trays = new Tray[] {new Tray(resources), new Tray(resources)};
    buffer = resources.newBuffer();
    alarm = resources.alarm();
  }

  /** Takes a letter, from any thread. */
  void accept(int round, byte[] letter) {
    trays[round & 1].add(round, letter);
  }

  /** Waits for so many letters of a round, hands over all that have come, and counts those. */
  long take(int round, long expected, Consumer<byte[]> reader) {
    Tray tray = trays[round & 1];
    alarm.await("letters from other workers", millis -> tray.reaches(expected, millis));
    List<Block> letters = tray.seal();
    for (Block letter : letters) {
      alarm.check();
      reader.accept(letter.content().read(buffer));
    }
    tray.empty();
    return letters.size();
  }

  @Override
  public void close() {
    for (Tray tray : trays) {
      tray.empty();
    }
  }

  private static final class Tray {
    private final Spool spool;
    private final PagePool.Stash stash;
    private int round;
    private long count;

    Tray(GraphStorage resources) {
      spool = resources.newMailSpool();
      stash = resources.newStash();
    }

    synchronized void add(int ofRound, byte[] letter) {
      if (count > 0 && ofRound != round) {
        throw new IllegalStateException("a letter of round " + round + " was never read");
      }
      round = ofRound;
      spool.append(letter, count++, 1, false, stash);
      notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops, and minds the alarm meanwhile.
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
      spool.drop(stash);
      count = 0;
    }
  }
}
