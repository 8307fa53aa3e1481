package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.records.FingerprintRecords;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes a worker's part of the {@link SavedCandidates} into its inbox. If the inbox of the last
 * epoch has a part's blocks, it also has that part's records for every shard that the worker owned
 * then. The records of other shards are read from the store.
 */
final class CandidateRestore {
  private final CandidateInbox inbox;
  private final OwnedShards owned;
  private final @Nullable WorkerShare ended;
  private final Map<Extent, List<Block>> keptBlocks;

  /** The parts whose records are kept, by the row at which they began in the old inbox. */
  private final NavigableMap<Long, Rows> keptRows = new TreeMap<>();

  /** A part's rows in the old inbox, and how much higher they are in the new one. */
  private record Rows(long first, long end, long shift) {}

  CandidateRestore(WorkerShare share, @Nullable WorkerShare ended) {
    this.ended = ended;
    inbox = share.inbox();
    owned = share.owned();
    keptBlocks = ended == null ? Map.of() : ended.inbox().spools().savedBlocks();
  }

  /** The extents that {@link #restore} reads, in order. */
  List<Extent> readsOf(SectionPart part) {
    List<Extent> reads = new ArrayList<>(missingRecords(part));
    if (!keptBlocks.containsKey(part.firstExtent())) {
      reads.add(0, part.firstExtent());
    }
    return reads;
  }

  /** An older part has one extent for the records of all its shards, which is always read. */
  private boolean hasKeptRecords(SectionPart part) {
    return part.shards() != null && keptBlocks.containsKey(part.firstExtent());
  }

  private List<Extent> missingRecords(SectionPart part) {
    List<Integer> shards = part.shards();
    if (shards == null) {
      return List.of(part.extents().get(1));
    }
    List<Extent> missing = new ArrayList<>();
    for (int i = 0; i < shards.size(); i++) {
      int shard = shards.get(i);
      boolean isKept =
          ended != null && hasKeptRecords(part) && ended.owned().indexOfShard(shard) >= 0;
      if (owned.indexOfShard(shard) >= 0 && !isKept) {
        missing.add(part.extents().get(1 + i));
      }
    }
    return missing;
  }

  /** Takes in a part's blocks, and those of its records that are not kept. Any thread may. */
  void restore(SectionPart part, ReadAhead source, IoBuffer buffer) {
    List<Block> kept = keptBlocks.get(part.firstExtent());
    long firstRow = inbox.spools().restore(part, source, kept, buffer);
    if (kept != null && hasKeptRecords(part)) {
      long oldRow = kept.get(0).firstRow();
      synchronized (keptRows) {
        keptRows.put(oldRow, new Rows(oldRow, oldRow + part.states(), firstRow - oldRow));
      }
    }
    for (Extent extent : missingRecords(part)) {
      read(new ChunkReader(source, extent), part.states(), firstRow);
    }
  }

  private void read(ChunkReader in, long rows, long firstRow) {
    var records = new FingerprintRecords(inbox.recordWidth());
    long[] record = new long[records.width()];
    for (; in.hasNext(); records.clear()) {
      int recordBytes = record.length * Long.BYTES;
      for (int left = in.nextCount(recordBytes); left > 0; left--) {
        ByteBuffer item = in.next(recordBytes);
        for (int i = 0; i < record.length; i++) {
          record[i] = item.getLong();
        }
        in.require((record[1] & 0xFFFFFFFFL) < rows, "a candidate with no state");
        if (owned.holds(record[0])) {
          records.addAll(record, 0, 1);
        }
      }
      inbox.addRecords(records, firstRow, 0);
    }
  }

  /**
   * Copies a shard's kept records, once every part is restored. One whose row is in no part came
   * after the checkpoint, and is left behind.
   */
  void copyKept(int shard, IoBuffer buffer) {
    if (ended == null || keptRows.isEmpty()) {
      return;
    }
    int oldShard = ended.owned().indexOfShard(owned.numbers()[shard]);
    if (oldShard >= 0) {
      var reader = new Candidates.Reader(buffer);
      var records = new FingerprintRecords(inbox.recordWidth());
      for (Candidates list : ended.inbox().candidates()) {
        list.read(oldShard, 0, reader, (page, size) -> copy(page, size, records));
      }
    }
  }

  private void copy(long[] page, int size, FingerprintRecords records) {
    records.clear();
    Rows rows = null;
    for (int i = 0; i < size; i++) {
      long row = page[i * records.width() + 1] & 0xFFFFFFFFL;
      rows = rows != null && rows.first() <= row && row < rows.end() ? rows : partWith(row);
      if (rows != null) {
        records.addAll(page, i, 1);
        records.data()[(records.size() - 1) * records.width() + 1] += rows.shift();
      }
    }
    inbox.addRecords(records, 0, 0);
  }

  private @Nullable Rows partWith(long row) {
    Map.Entry<Long, Rows> below = keptRows.floorEntry(row);
    return below != null && row < below.getValue().end() ? below.getValue() : null;
  }
}
