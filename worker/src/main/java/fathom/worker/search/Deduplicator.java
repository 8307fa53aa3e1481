package fathom.worker.search;

import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import fathom.worker.resource.PagePool;
import fathom.worker.visited.MergeBuffers;
import fathom.worker.visited.VisitedSet;
import java.util.List;

/**
 * Finds which of a shard's candidates are new. It sorts them by fingerprint, which drops duplicates
 * within the level, and then subtracts the visited set. Those that remain join the visited set, and
 * their rows become live in the frontier. Each thread has its own.
 */
final class Deduplicator {
  private static final int MIN_PIECE_STATES = 256;

  /** Beside its two copies, a candidate takes this much in the sorter's and the probes' tables. */
  private static final int TABLE_BYTES = 16;

  private final VisitedSet visited;
  private final OwnedShards owned;
  private final PagePool.Local pool;
  private final MergeBuffers buffers;
  private final Candidates.Reader reader;
  private final RecordSorter sorter = new RecordSorter();
  private final FingerprintRecords gathered;
  private final FingerprintRecords sorted;
  private final long pieceStates;

  Deduplicator(
      LevelStorage storage, OwnedShards owned, int recordWidth, long sortBytes, IoBuffer buffer) {
    this.owned = owned;
    visited = storage.visited();
    pool = storage.newLocalPool();
    buffers = visited.newBuffers(pool);
    reader = new Candidates.Reader(buffer);
    gathered = new FingerprintRecords(recordWidth);
    sorted = new FingerprintRecords(recordWidth);
    // Lists grow by a quarter at a time.
    long stateBytes = (2L * recordWidth * Long.BYTES + TABLE_BYTES) * 5 / 4;
    pieceStates = Math.max(MIN_PIECE_STATES, sortBytes / stateBytes);
  }

  /**
   * Deduplicates a shard's candidates, and returns how many were new. If they do not fit the sort
   * buffer, they are taken in pieces by range of fingerprint, so that duplicates are in the same
   * piece.
   */
  long deduplicate(int shard, List<Candidates> lists, Frontier frontier) {
    long count = 0;
    for (Candidates list : lists) {
      count += list.count(shard);
    }
    FingerprintBuckets pieces = owned.cut(shard, (int) (count / pieceStates + 1));
    VisitedSet.Addition addition = visited.add(shard, buffers);
    long fresh = 0;
    for (int piece = 0; piece < pieces.count(); piece++) {
      gather(shard, lists, pieces, piece);
      count -= gathered.size();
      sorter.sort(gathered, sorted);
      addition.keepNew(sorted);
      for (int i = 0; i < sorted.size(); i++) {
        frontier.mark(sorted.row(i));
      }
      fresh += sorted.size();
    }
    if (count != 0) {
      throw new IllegalStateException(count + " candidates of a shard were in no piece");
    }
    for (Candidates list : lists) {
      list.discard(shard, pool);
    }
    addition.finish();
    return fresh;
  }

  private void gather(int shard, List<Candidates> lists, FingerprintBuckets pieces, int piece) {
    gathered.clear();
    Candidates.PageSink sink = (page, records) -> take(page, records, pieces, piece);
    for (Candidates list : lists) {
      list.read(shard, 0, reader, sink);
    }
  }

  private void take(long[] page, int records, FingerprintBuckets pieces, int piece) {
    if (pieces.count() == 1) {
      gathered.addAll(page, 0, records);
      return;
    }
    for (int i = 0; i < records; i++) {
      if (pieces.of(page[i * gathered.width()]) == piece) {
        gathered.addAll(page, i, 1);
      }
    }
  }
}
