package fathom.worker.search;

import fathom.worker.candidates.ArrivalCounter;
import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.Spools;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.FrontierPartition;
import fathom.worker.frontier.StolenWork;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The states of a level that a worker has yet to expand: those of its own frontier, and those
 * stolen from other workers. A worker counts the states that it gives away as taken, but keeps
 * their blocks in case it must diagnose the level.
 */
final class PendingStates {
  private final int threads;
  private final PagePool.Local pool;
  private final Spools incoming;
  private final Map<Long, long[]> liveBitsByRow = new ConcurrentHashMap<>();
  private final ArrivalCounter arrivals = new ArrivalCounter("states");
  private final List<FrontierPartition> stolen = new ArrayList<>();
  private FrontierPartition own;
  private long states;

  PendingStates(int threads, LevelStorage storage) {
    this.threads = threads;
    pool = storage.newLocalPool();
    incoming = new Spools(storage);
    own = new FrontierPartition(new Frontier(List.of(), 0), threads, false);
  }

  /** Starts on a level, of which so many states are live. */
  void start(Frontier untaken, long liveStates) {
    dropStolen();
    own = new FrontierPartition(untaken, threads, false);
    states = liveStates;
  }

  /** How many states have not been taken. */
  long states() {
    return states;
  }

  /**
   * The thread's next range, or null if all are taken. Stolen work goes first, to free its blocks.
   */
  FrontierPartition.@Nullable RowRange claim(int thread) {
    for (FrontierPartition work : stolen) {
      FrontierPartition.RowRange range = work.claim(thread);
      if (range != null) {
        return range;
      }
    }
    return own.claim(thread);
  }

  /** Takes back the unprocessed end of a claimed range, from any thread. */
  void giveBack(FrontierPartition.RowRange rest) {
    stolen.stream()
        .filter(work -> work.frontier() == rest.level())
        .findAny()
        .orElse(own)
        .giveBack(rest);
  }

  /** Notes that the claimed ranges are done, and how many states they had. */
  void finish(long taken) {
    states -= taken;
    while (!stolen.isEmpty() && stolen.get(0).isEmpty()) {
      stolen.remove(0).frontier().drop(pool);
    }
  }

  /** Gives up ranges of its own frontier with about so many states, or all that it has. */
  List<FrontierPartition.RowRange> giveAway(long wanted) {
    List<FrontierPartition.RowRange> given = new ArrayList<>();
    long floor = states - wanted;
    while (states > floor) {
      FrontierPartition.RowRange range = own.claimLast();
      if (range == null) {
        break;
      }
      long live = range.states();
      if (live > 0) {
        // A range is sent with its whole block, so adjacent ranges of a block are joined.
        boolean isShared = !given.isEmpty() && range.precedes(given.get(given.size() - 1));
        given.add(isShared ? range.through(given.remove(given.size() - 1)) : range);
        states -= live;
      }
    }
    return given;
  }

  /** Takes a message with stolen work, from any thread. */
  void accept(PeerMessage message) {
    StolenWork work = StolenWork.decode(message.block());
    liveBitsByRow.put(incoming.add(work.block(), work.rows(), message.place()), work.liveBits());
    arrivals.add(message.states());
  }

  /** Waits until so many stolen states have arrived, and adds them to the pending ones. */
  void awaitStolen(long expected, FailureLatch failures) {
    arrivals.await(expected, failures);
    Frontier stolenLevel = incoming.seal();
    stolen.add(new FrontierPartition(stolenLevel, threads, true));
    liveBitsByRow.forEach(stolenLevel::markAll);
    liveBitsByRow.clear();
    arrivals.reset();
    if (stolenLevel.states() != expected) {
      throw new IllegalStateException(
          expected + " states were stolen, but " + stolenLevel.states() + " came");
    }
    states += expected;
  }

  /** A view of its own frontier in which only what is left is live. */
  Frontier ownRest() {
    return own.rest();
  }

  /** Likewise for each batch of stolen work. */
  List<Frontier> stolenRests() {
    return stolen.stream().map(FrontierPartition::rest).toList();
  }

  private void dropStolen() {
    for (FrontierPartition work : stolen) {
      work.frontier().drop(pool);
    }
    stolen.clear();
  }

  /** Deletes the files. */
  void drop() {
    dropStolen();
    incoming.drop();
  }
}
