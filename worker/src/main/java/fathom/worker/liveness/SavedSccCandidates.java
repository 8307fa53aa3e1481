package fathom.worker.liveness;

import fathom.model.Liveness;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.control.ShardMap;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.LongSet;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * SCC candidates in a checkpoint, in a form that any number of workers can read. An item is a
 * fingerprint, the automaton's state in four bytes, the group, and the allowed requests.
 */
final class SavedSccCandidates {
  private final BehaviourGraph graph;
  private final int words;

  /** What has been read: each item with the state's number in place of its fingerprint. */
  private final LongArray loaded;

  private long size;

  SavedSccCandidates(BehaviourGraph graph, int words) {
    this.graph = graph;
    this.words = words;
    loaded = new LongArray(graph.cache);
  }

  /** Writes one part, or none if there is no candidate. */
  static List<SectionPart> save(SccCandidates candidates, ShardMap shards, ChunkWriter out) {
    ProductGraph product = candidates.product;
    LongSet members = candidates.members;
    long[] allowed = new long[product.moves.words];
    var held = new BitSet();
    for (long index = members.next(0); index >= 0; index = members.next(index + 1)) {
      long high = product.graph.high(product.stateAt(index));
      long record = candidates.find(index);
      held.set(shards.shardOf(high));
      ByteBuffer item = out.room((3 + allowed.length) * Long.BYTES);
      item.putLong(high).putInt(product.graph.low(product.stateAt(index)));
      item.putInt(product.automatonStateAt(index)).putLong(candidates.group(record));
      for (long word : candidates.allowed(record, allowed)) {
        item.putLong(word);
      }
    }
    return candidates.size() == 0
        ? List.of()
        : List.of(
            SectionPart.ofShards(
                held.stream().boxed().toList(), candidates.size(), List.of(out.endExtent())));
  }

  /** Loads those of a part's candidates that are this worker's and in the index's piece. */
  void load(SectionPart part, Downloads downloads, StateIndex stateIndex) {
    try (var source = ReadAhead.of(downloads, Stream.of(part.firstExtent()))) {
      var in = new ChunkReader(source, part.firstExtent());
      while (in.hasNext()) {
        ByteBuffer item = in.next((3L + words) * Long.BYTES);
        long high = item.getLong();
        int low = item.getInt();
        int automatonState = item.getInt();
        in.require(
            automatonState >= 0 && automatonState < Liveness.MAX_AUTOMATON_STATES,
            "a wrong state of an automaton");
        loaded.set(size + 1, automatonState);
        for (int i = 0; i <= words; i++) {
          loaded.set(size + 2 + i, item.getLong());
        }
        boolean isOwn = graph.holderOf(high) == graph.self && stateIndex.covers(high);
        long state = isOwn ? stateIndex.find(high, low) : -1;
        if (state >= 0) {
          loaded.set(size, state);
          size += 3 + words;
        }
      }
    }
  }

  /** Turns all that was loaded into candidates, and frees it. */
  SccCandidates resume(ProductGraph product) {
    var members = product.newSet();
    for (long at = 0; at < size; at += 3 + words) {
      members.add(indexAt(at, product));
    }
    var candidates = new SccCandidates(product, members);
    long[] allowed = new long[words];
    for (long at = 0; at < size; at += 3 + words) {
      for (int word = 0; word < words; word++) {
        allowed[word] = loaded.get(at + 3 + word);
      }
      candidates.reset(candidates.find(indexAt(at, product)), loaded.get(at + 2), allowed);
    }
    loaded.close();
    return candidates;
  }

  private long indexAt(long at, ProductGraph product) {
    return product.indexOf((int) loaded.get(at + 1), loaded.get(at));
  }
}
