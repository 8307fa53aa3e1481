package fathom.worker;

import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.resource.Fault;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.Records;
import fathom.worker.resource.Scale;
import fathom.worker.visited.Sorter;
import fathom.worker.visited.Visited;
import fathom.worker.visited.Workbench;
import java.util.List;

/** One thread's settling: it finds which of a shard's candidates are new, and marks their rows. */
final class Settler {
  private static final int LEAST_PIECE_STATES = 256;

  /** Beside its two copies, a candidate takes this much in the sorter's and the probes' tables. */
  private static final int TABLE_BYTES = 16;

  private final Visited visited;
  private final OwnedShards owned;
  private final PagePool.Stash stash;
  private final Workbench bench;
  private final Candidates.Reader reader;
  private final Sorter sorter = new Sorter();
  private final Records gathered;
  private final Records sorted;
  private final long pieceStates;

  Settler(Storage storage, OwnedShards owned, int recordWidth, long sortBytes, IoBuffer buffer) {
    this.owned = owned;
    visited = storage.visited();
    stash = storage.newStash();
    bench = visited.newWorkbench(stash);
    reader = new Candidates.Reader(buffer);
    gathered = new Records(recordWidth);
    sorted = new Records(recordWidth);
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
    Scale pieces = owned.cut(shard, (int) (count / pieceStates + 1));
    Visited.Addition addition = visited.add(shard, bench);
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

  private void gather(int shard, List<Candidates> lists, Scale pieces, int piece) {
    gathered.clear();
    Candidates.PageSink sink = (page, records) -> take(page, records, pieces, piece);
    for (Candidates list : lists) {
      list.read(shard, reader, sink);
    }
  }

  private void take(long[] page, int records, Scale pieces, int piece) {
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

  Workbench bench() {
    return bench;
  }

  long parentOf(long high) {
    return visited
        .parentOf(owned.indexOf(high), high, bench)
        .orElseThrow(() -> new Fault("a state of the trace is not in the visited set"));
  }
}
