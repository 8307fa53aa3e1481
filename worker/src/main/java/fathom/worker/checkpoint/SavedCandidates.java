package fathom.worker.checkpoint;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.candidates.CandidateInbox;
import fathom.worker.candidates.OwnedShards;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.records.FingerprintRecords;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The candidates of a level that the store holds. A part has those that one worker received between
 * two checkpoints: an extent of blocks (states or references), and for each of its shards one of
 * records, whose rows count from the first block. A block mixes shards, so each worker that now
 * owns one of them needs all the blocks. An older part names no shards, and has all its records in
 * one extent.
 *
 * @param depth the level that they are candidates for
 * @param rows the inbox's rows that the parts hold
 * @param counts for each of the inbox's lists and each shard, how many records the parts hold
 */
record SavedCandidates(int depth, long rows, List<long[]> counts, List<SectionPart> parts) {
  static final SavedCandidates NONE = new SavedCandidates(0, 0, List.of(), List.of());

  /** Writes the candidates received since this save, and returns what the store then holds. */
  SavedCandidates save(CandidateInbox inbox, OwnedShards owned, ChunkWriter out, IoBuffer buffer) {
    if (depth != inbox.depth()) {
      return new SavedCandidates(inbox.depth(), 0, List.of(), List.of())
          .save(inbox, owned, out, buffer);
    }
    if (inbox.spools().rows() == rows) {
      return this;
    }
    List<Extent> extents = new ArrayList<>(List.of(inbox.spools().save(rows, out, buffer)));
    List<Integer> numbers = new ArrayList<>();
    int[] shards = owned.numbers();
    int width = inbox.recordWidth();
    var reader = new Candidates.Reader(buffer);
    List<Candidates> lists = inbox.candidates();
    for (int shard = 0; shard < shards.length; shard++) {
      for (int list = 0; list < lists.size(); list++) {
        long known = list < counts.size() ? counts.get(list)[shard] : 0;
        lists.get(list).read(shard, known, reader, (page, size) -> write(page, size, width, out));
      }
      Extent records = out.endExtent();
      if (records.bytes() > 0) {
        numbers.add(shards[shard]);
        extents.add(records);
      }
    }
    List<SectionPart> all = new ArrayList<>(parts);
    all.add(SectionPart.ofShards(numbers, inbox.spools().rows() - rows, extents));
    return of(inbox, owned, all);
  }

  /** Writes a page's new records as one item: their number, and then their longs. */
  private void write(long[] page, int size, int width, ChunkWriter out) {
    int first = 0;
    while (first < size && (page[first * width + 1] & 0xFFFFFFFFL) < rows) {
      first++;
    }
    if (first < size) {
      ByteBuffer room = out.room(Integer.BYTES + (size - first) * width * Long.BYTES);
      room.putInt(size - first);
      for (int at = first * width; at < size * width; at += width) {
        room.putLong(page[at]).putLong(page[at + 1] - rows).putLong(page[at + 2]);
        if (width == FingerprintRecords.RANKED) {
          room.putLong(page[at + 3]);
        }
      }
    }
  }

  /** Notes that the parts hold all that is in the inbox. */
  static SavedCandidates of(CandidateInbox inbox, OwnedShards owned, List<SectionPart> parts) {
    List<long[]> counts = new ArrayList<>();
    for (Candidates list : inbox.candidates()) {
      long[] ofShards = new long[owned.numbers().length];
      for (int shard = 0; shard < ofShards.length; shard++) {
        ofShards[shard] = list.count(shard);
      }
      counts.add(ofShards);
    }
    return new SavedCandidates(inbox.depth(), inbox.spools().rows(), counts, parts);
  }
}
