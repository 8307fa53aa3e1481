package fathom.worker.candidates;

import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkerFault;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Receives the candidates of the next level. Each thread that delivers, of this worker or of the
 * exchange, has its own spool and lists, so that threads synchronize only once for each message.
 */
public final class CandidateInbox {
  private final LevelStorage storage;
  private final OwnedShards owned;
  private final Candidates.Setup setup;
  private final Spools spools;
  private final Map<Thread, PerThread> byThread = new ConcurrentHashMap<>();
  private final List<SenderLists> senderLists = new CopyOnWriteArrayList<>();
  private final ArrivalCounter arrivals = new ArrivalCounter("states");
  private volatile int depth = 1;

  /** What one thread received from one sender. Candidates that are not retained have sender 0. */
  private record SenderLists(int sender, Candidates lists) {}

  public CandidateInbox(LevelStorage storage, OwnedShards owned, int recordWidth, int workers) {
    this.storage = storage;
    this.owned = owned;
    setup = storage.candidateSetup(owned.numbers().length, recordWidth, workers);
    spools = new Spools(storage);
  }

  /** Spools the message's states or references, and adds its records to their shards' lists. */
  public void accept(PeerMessage message) {
    FingerprintRecords records = message.records();
    if (message.depth() > depth) {
      skipTo(message.depth());
    }
    if (message.depth() != depth || records.width() != setup.width()) {
      throw new WorkerFault(
          "states of depth " + message.depth() + " came that do not fit level " + depth + " here");
    }
    long firstRow = spools.add(message.block(), records.size(), message.place());
    int sender =
        message.kind() == PeerMessage.Kind.STATE_REFS ? new StateRefs(message.block()).sender() : 0;
    addRecords(records, firstRow, sender);
  }

  /** Takes in records whose rows count from {@code firstRow}. */
  public void addRecords(FingerprintRecords records, long firstRow, int sender) {
    Candidates lists =
        byThread.computeIfAbsent(Thread.currentThread(), thread -> new PerThread()).of(sender);
    for (int i = 0; i < records.size(); i++) {
      lists.add(owned.indexOf(records.high(i)), records, i, firstRow);
    }
    arrivals.add(records.size());
  }

  /** Waits until the given number of candidates is in, and returns how many are. */
  public long await(long expected, FailureLatch failures) {
    return arrivals.await(expected, failures);
  }

  /** The depth that candidates are taken in for. */
  public int depth() {
    return depth;
  }

  /** Goes on to a depth, unless it is there already. The levels between must have had nothing. */
  public synchronized void skipTo(int laterDepth) {
    if (laterDepth > depth) {
      if (spools.rows() > 0) {
        throw new WorkerFault("the candidates of depth " + depth + " were never deduplicated");
      }
      depth = laterDepth;
    }
  }

  public int recordWidth() {
    return setup.width();
  }

  /**
   * The level's blocks of states or references. Once they are sealed, none may arrive until {@link
   * #advance}.
   */
  public Spools spools() {
    return spools;
  }

  /** All the lists of the level's candidates. New ones only ever join at the end. */
  public List<Candidates> candidates() {
    return senderLists.stream().map(SenderLists::lists).toList();
  }

  /**
   * The same lists, ordered by sender. Of several senders that retain the same state, the first
   * then expands it, whoever owns it, so that related states stay on one worker.
   */
  public List<Candidates> candidatesBySender() {
    return senderLists.stream()
        .sorted(Comparator.comparingInt(SenderLists::sender))
        .map(SenderLists::lists)
        .toList();
  }

  /** Opens the next level, once this one is deduplicated. */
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

  private final class PerThread {
    private final PagePool.Local pool = storage.newLocalPool();
    private final IoBuffer buffer = storage.newBuffer();
    private final Map<Integer, Candidates> bySender = new HashMap<>();

    Candidates of(int sender) {
      Candidates lists = bySender.get(sender);
      if (lists == null) {
        lists = new Candidates(setup, pool, buffer);
        bySender.put(sender, lists);
        senderLists.add(new SenderLists(sender, lists));
      }
      return lists;
    }
  }
}
