package fathom.worker.candidates;

import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkerFault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Takes in the candidates of the next level. Each thread that delivers, of this worker or of the
 * exchange, has its own spool and piles, so that threads meet only once for each parcel.
 */
public final class CandidateInbox {
  private final LevelStorage storage;
  private final OwnedShards owned;
  private final Candidates.Setup setup;
  private final Spools spools;
  private final Map<Thread, Lane> laneOfThread = new ConcurrentHashMap<>();
  private final List<Pile> piles = new CopyOnWriteArrayList<>();
  private final ArrivalCounter arrivals = new ArrivalCounter();
  private volatile int depth = 1;

  /** What one thread took in from one keeper. Candidates that have none count as the first's. */
  private record Pile(int keeper, Candidates lists) {}

  public CandidateInbox(LevelStorage storage, OwnedShards owned, int recordWidth, int workers) {
    this.storage = storage;
    this.owned = owned;
    setup = storage.candidateSetup(owned.numbers().length, recordWidth, workers);
    spools = new Spools(storage);
  }

  /** Spools the parcel's block or slip, and sorts its records into their shards' lists. */
  public void accept(PeerMessage parcel) {
    FingerprintRecords records = parcel.records();
    if (parcel.depth() > depth) {
      skipTo(parcel.depth());
    }
    if (parcel.depth() != depth || records.width() != setup.width()) {
      throw new WorkerFault(
          "states of depth " + parcel.depth() + " came that do not fit level " + depth + " here");
    }
    long firstRow = spools.add(parcel.block(), records.size(), parcel.place());
    int keeper =
        parcel.kind() == PeerMessage.Kind.SLIP ? new StateRefs(parcel.block()).keeper() : 0;
    addRecords(records, firstRow, keeper);
  }

  /** Takes in records whose rows count from {@code firstRow}. */
  public void addRecords(FingerprintRecords records, long firstRow, int keeper) {
    Candidates lists =
        laneOfThread.computeIfAbsent(Thread.currentThread(), thread -> new Lane()).of(keeper);
    for (int i = 0; i < records.size(); i++) {
      lists.add(owned.indexOf(records.high(i)), records, i, firstRow);
    }
    arrivals.add(records.size());
  }

  /** Waits until the given number of candidates is in, and returns how many are. */
  public long await(long expected, FailureLatch alarm) {
    return arrivals.await(expected, alarm);
  }

  /** The depth that candidates are taken in for. */
  public int depth() {
    return depth;
  }

  /** Goes on to a depth, unless it is there already. The levels between must have had nothing. */
  public synchronized void skipTo(int laterDepth) {
    if (laterDepth > depth) {
      if (spools.rows() > 0) {
        throw new WorkerFault("the candidates of depth " + depth + " were never settled");
      }
      depth = laterDepth;
    }
  }

  public int recordWidth() {
    return setup.width();
  }

  /** The level's blocks, or its slips. Once they are sealed, none may come until the advance. */
  public Spools spools() {
    return spools;
  }

  /** All the lists of the level's candidates. New ones only ever join at the end. */
  public List<Candidates> candidates() {
    return listsOf(piles);
  }

  /**
   * The same lists, the first keeper's first. A state that several keep then goes to the same one
   * as its neighbours, whoever owns it.
   */
  public List<Candidates> candidatesByKeeper() {
    List<Pile> ordered = new ArrayList<>(piles);
    ordered.sort(Comparator.comparingInt(Pile::keeper));
    return listsOf(ordered);
  }

  private static List<Candidates> listsOf(List<Pile> some) {
    List<Candidates> all = new ArrayList<>();
    for (Pile pile : some) {
      all.add(pile.lists());
    }
    return all;
  }

  /** Opens the next level, once this one is settled. */
  public synchronized void advance() {
    candidates().forEach(Candidates::reset);
    arrivals.reset();
    depth = depth + 1;
  }

  /** Deletes the files. */
  public void drop() {
    spools.drop();
    candidates().forEach(Candidates::reset);
  }

  private final class Lane {
    private final PagePool.Stash stash = storage.newStash();
    private final IoBuffer buffer = storage.newBuffer();
    private final Map<Integer, Candidates> ofKeeper = new HashMap<>();

    Candidates of(int keeper) {
      Candidates lists = ofKeeper.get(keeper);
      if (lists == null) {
        lists = new Candidates(setup, stash, buffer);
        ofKeeper.put(keeper, lists);
        piles.add(new Pile(keeper, lists));
      }
      return lists;
    }
  }
}
