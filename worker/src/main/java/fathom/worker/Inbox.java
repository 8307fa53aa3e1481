package fathom.worker;

import fathom.worker.exchange.Parcel;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.Fault;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Takes in the candidates of the next level. Each thread that delivers, of this worker or of the
 * exchange, has its own spool and lists, so that threads meet only once for each parcel.
 */
final class Inbox {
  private static final long MOST_ROWS = 1L << 32;

  private final Storage storage;
  private final OwnedShards owned;
  private final Candidates.Setup setup;
  private final Map<Thread, Lane> laneOfThread = new ConcurrentHashMap<>();
  private final List<Lane> lanes = new CopyOnWriteArrayList<>();
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong blockBytes = new AtomicLong();
  private volatile int depth = 1;
  private long received;

  Inbox(Storage storage, OwnedShards owned, int recordWidth) {
    this.storage = storage;
    this.owned = owned;
    setup = storage.candidateSetup(owned.numbers().length, recordWidth);
  }

  /** Spools the parcel's block, unread, and sorts its records into their shards' lists. */
  void accept(Parcel parcel) {
    Records records = parcel.records();
    if (parcel.depth() > depth) {
      skipTo(parcel.depth());
    }
    if (parcel.depth() != depth || records.width() != setup.width()) {
      throw new Fault(
          "states of depth " + parcel.depth() + " came that do not fit level " + depth + " here");
    }
    long firstRow = reserve(records.size());
    addBlock(parcel.block(), firstRow, records.size(), parcel.place());
    addRecords(records, firstRow);
  }

  /** Sets so many rows of the level aside, and returns the first. */
  long reserve(long count) {
    long firstRow = rows.getAndAdd(count);
    if (firstRow + count > MOST_ROWS) {
      throw new Fault("one worker has over " + MOST_ROWS + " candidates in a level; add workers");
    }
    return firstRow;
  }

  void addBlock(byte[] block, long firstRow, int count, float place) {
    Lane lane = lane();
    boolean compresses = storage.shouldCompress(blockBytes.addAndGet(block.length));
    lane.spool.append(block, firstRow, count, place, compresses, lane.stash);
  }

  /** Takes in records whose rows count from {@code firstRow}. */
  void addRecords(Records records, long firstRow) {
    Lane lane = lane();
    for (int i = 0; i < records.size(); i++) {
      lane.candidates.add(owned.indexOf(records.high(i)), records, i, firstRow);
    }
    count(records.size());
  }

  private Lane lane() {
    Lane lane = laneOfThread.get(Thread.currentThread());
    if (lane == null) {
      lane = new Lane();
      laneOfThread.put(Thread.currentThread(), lane);
      lanes.add(lane);
    }
    return lane;
  }

  private synchronized void count(int candidates) {
    received += candidates;
    notifyAll();
  }

  synchronized long received() {
    return received;
  }

  /** Waits a while for more than {@code known} candidates, and says whether they are in. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops, and minds the alarm meanwhile.
  synchronized boolean exceeds(long known, long millis) throws InterruptedException {
    if (received <= known) {
      wait(millis);
    }
    return received > known;
  }

  /** The depth that candidates are taken in for. */
  int depth() {
    return depth;
  }

  /** Goes on to a depth, unless it is there already. The levels between must have had nothing. */
  synchronized void skipTo(int laterDepth) {
    if (laterDepth > depth) {
      if (rows.get() > 0) {
        throw new Fault("the candidates of depth " + depth + " were never settled");
      }
      depth = laterDepth;
    }
  }

  int recordWidth() {
    return setup.width();
  }

  /** How many rows the level has so far. */
  long rows() {
    return rows.get();
  }

  /** The level's blocks so far. Nothing may arrive while they are read. */
  List<Block> blocks() {
    List<Block> all = new ArrayList<>();
    for (Lane lane : lanes) {
      all.addAll(lane.spool.seal());
    }
    return all;
  }

  /** Hands over the level's blocks. Nothing may arrive until {@link #advance}. */
  Frontier seal() {
    List<Spool> spools = new ArrayList<>();
    for (Lane lane : lanes) {
      if (!lane.spool.isEmpty()) {
        spools.add(lane.spool);
      }
    }
    Frontier frontier = new Frontier(spools, rows.get());
    for (Lane lane : lanes) {
      lane.spool = storage.newSpool(lane.spoolBuffer);
    }
    return frontier;
  }

  /** Every thread's lists of the level's candidates. */
  List<Candidates> candidates() {
    List<Candidates> all = new ArrayList<>();
    for (Lane lane : lanes) {
      all.add(lane.candidates);
    }
    return all;
  }

  /** Opens the next level, once this one is settled. */
  synchronized void advance() {
    for (Lane lane : lanes) {
      lane.candidates.reset();
    }
    rows.set(0);
    blockBytes.set(0);
    received = 0;
    depth = depth + 1;
  }

  /** Deletes the files. */
  void drop() {
    for (Lane lane : lanes) {
      lane.spool.drop(lane.stash);
      lane.candidates.reset();
    }
  }

  private final class Lane {
    final PagePool.Stash stash = storage.newStash();
    final IoBuffer spoolBuffer = storage.newBuffer();
    final Candidates candidates = new Candidates(setup, stash, storage.newBuffer());
    Spool spool = storage.newSpool(spoolBuffer);
  }
}
