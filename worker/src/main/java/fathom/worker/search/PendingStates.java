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
 * What a worker has left to expand of a level: of its own frontier, and of what others lent it. A
 * lender counts a loan as taken, and keeps its blocks for a diagnosis.
 */
final class PendingStates {
  private final int threads;
  private final PagePool.Stash stash;
  private final Spools incoming;
  private final Map<Long, long[]> liveBitsByRow = new ConcurrentHashMap<>();
  private final ArrivalCounter arrivals = new ArrivalCounter();
  private final List<FrontierPartition> borrowed = new ArrayList<>();
  private FrontierPartition own;
  private long states;

  PendingStates(int threads, LevelStorage storage) {
    this.threads = threads;
    stash = storage.newStash();
    incoming = new Spools(storage);
    own = new FrontierPartition(new Frontier(List.of(), 0), threads);
  }

  /** Starts on a level, of which so many states are live. */
  void start(Frontier untaken, long liveStates) {
    dropLoans();
    own = new FrontierPartition(untaken, threads);
    states = liveStates;
  }

  /** How many states have not been taken. */
  long states() {
    return states;
  }

  /** The thread's next stretch, or null if all are taken. Loans go first, to be rid of them. */
  FrontierPartition.@Nullable Stretch claim(int thread) {
    for (FrontierPartition loan : borrowed) {
      FrontierPartition.Stretch stretch = loan.claim(thread);
      if (stretch != null) {
        return stretch;
      }
    }
    return own.claim(thread);
  }

  /** Takes back the end of a claimed stretch, from any thread. */
  void giveBack(FrontierPartition.Stretch rest) {
    borrowed.stream()
        .filter(loan -> loan.frontier() == rest.level())
        .findAny()
        .orElse(own)
        .giveBack(rest);
  }

  /** Notes that the claimed stretches are done, and how many states they had. */
  void finish(long taken) {
    states -= taken;
    while (!borrowed.isEmpty() && borrowed.get(0).isEmpty()) {
      borrowed.remove(0).frontier().drop(stash);
    }
  }

  /** Gives up stretches of its own with about so many states, or all that it has. */
  List<FrontierPartition.Stretch> lend(long wanted) {
    List<FrontierPartition.Stretch> lent = new ArrayList<>();
    long floor = states - wanted;
    while (states > floor) {
      FrontierPartition.Stretch stretch = own.claimLast();
      if (stretch == null) {
        break;
      }
      long live = stretch.states();
      if (live > 0) {
        // Each stretch travels with its whole block, so those of one block go as one.
        boolean isShared = !lent.isEmpty() && stretch.precedes(lent.get(lent.size() - 1));
        lent.add(isShared ? stretch.through(lent.remove(lent.size() - 1)) : stretch);
        states -= live;
      }
    }
    return lent;
  }

  /** Takes a loan, from any thread. */
  void accept(PeerMessage parcel) {
    StolenWork loan = StolenWork.decode(parcel.block());
    liveBitsByRow.put(incoming.add(loan.block(), loan.rows(), parcel.place()), loan.liveBits());
    arrivals.add(parcel.states());
  }

  /** Waits for loans of so many states, and takes them on. */
  void borrow(long expected, FailureLatch alarm) {
    arrivals.await(expected, alarm);
    Frontier loans = incoming.seal();
    borrowed.add(FrontierPartition.ofLoans(loans, threads));
    liveBitsByRow.forEach(loans::markAll);
    liveBitsByRow.clear();
    arrivals.reset();
    if (loans.states() != expected) {
      throw new IllegalStateException(
          expected + " states were lent, but " + loans.states() + " came");
    }
    states += expected;
  }

  /** A view of its own frontier in which only what is left is live. */
  Frontier ownRest() {
    return own.rest();
  }

  /** Such views of the loans. */
  List<Frontier> borrowedRests() {
    return borrowed.stream().map(FrontierPartition::rest).toList();
  }

  private void dropLoans() {
    for (FrontierPartition loan : borrowed) {
      loan.frontier().drop(stash);
    }
    borrowed.clear();
  }

  /** Deletes the files. */
  void drop() {
    dropLoans();
    incoming.drop();
  }
}
