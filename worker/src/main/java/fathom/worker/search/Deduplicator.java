package fathom.worker.search;

import fathom.worker.candidates.LevelStorage;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.resource.FingerprintBuckets;
import fathom.worker.resource.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkerFault;
import fathom.worker.visited.MergeBuffers;
import fathom.worker.visited.RecordSorter;
import fathom.worker.visited.VisitedSet;
import java.util.List;

/** One thread's settling: it finds which of a shard's candidates are new, and marks their rows. */
final class Deduplicator {
  private static final int LEAST_PIECE_STATES = 256;

  /** Beside its two copies, a candidate takes this much in the sorter's and the probes' tables. */
  private static final int TABLE_BYTES = 16;

  private final VisitedSet visited;
  private final OwnedShards owned;
  private final PagePool.Stash stash;
  private final MergeBuffers bench;
  private final Candidates.Reader reader;
  private final RecordSorter sorter = new RecordSorter();
  private final FingerprintRecords gathered;
  private final FingerprintRecords sorted;
  private final long pieceStates;

  Deduplicator(
      LevelStorage storage, OwnedShards owned, int recordWidth, long sortBytes, IoBuffer buffer) {
    this.owned = owned;
    visited = storage.visited();
    stash = storage.newStash();
    bench = visited.newWorkbench(stash);
    reader = new Candidates.Reader(buffer);
    gathered = new FingerprintRecords(recordWidth);
    sorted = new FingerprintRecords(recordWidth);
    // Lists grow by a quarter at a time.
    long stateBytes = (2L * recordWidth * Long.BYTES + TABLE_BYTES) * 5 / 4;
    pieceStates = Math.max(LEAST_PIECE_STATES, sortBytes / stateBytes);
  }

  /**
   * Settles a shard, and returns how many states were new. Too many candidates are taken in pieces
   * by range of fingerprint, so that all of one fingerprint still meet.
   */
  long settle(int shard, List<Candidates> lists, Frontier frontier) {
    long count = 0;
    for (Candidates list : lists) {
      count += list.count(shard);
    }
    FingerprintBuckets pieces = owned.cut(shard, (int) (count / pieceStates + 1));
    VisitedSet.Addition addition = visited.add(shard, bench);
    long fresh = 0;
    for (int piece = 0; piece < pieces.slots(); piece++) {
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
      list.discard(shard, stash);
    }
    addition.finish();
    return fresh;
  }

  private void gather(int shard, List<Candidates> lists, FingerprintBuckets pieces, int piece) {
    gathered.clear();
    Candidates.PageSink sink = (page, records) -> take(page, records, pieces, piece);
    for (Candidates list : lists) {
      list.read(shard, reader, sink);
    }
  }

  private void take(long[] page, int records, FingerprintBuckets pieces, int piece) {
    if (pieces.slots() == 1) {
      gathered.addAll(page, 0, records);
      return;
    }
    for (int i = 0; i < records; i++) {
      if (pieces.slot(page[i * gathered.width()]) == piece) {
        gathered.addAll(page, i, 1);
      }
    }
  }

  MergeBuffers bench() {
    return bench;
  }

  long parentOf(long high) {
    return visited
        .parentOf(owned.indexOf(high), high, bench)
        .orElseThrow(() -> new WorkerFault("a state of the trace is not in the visited set"));
  }
}
