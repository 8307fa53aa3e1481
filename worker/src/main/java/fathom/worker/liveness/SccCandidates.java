package fathom.worker.liveness;

import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.LongSet;
import org.jspecify.annotations.Nullable;

/**
 * This worker's nodes that may lie on a fair cycle of two nodes or more. Each has a record.
 *
 * <p>Every phase keeps this true: all the nodes of such a cycle are suspects, they are of one
 * <em>group</em>, and each is <em>allowed</em> every request that the cycle makes. The suspects of
 * a group are allowed the same. So a search can start again from these three facts alone.
 */
final class SccCandidates {
  /** What a suspect takes if its masks have one word, with its share of any phase's stacks. */
  static final int BYTES = 10 * Long.BYTES;

  private static final int GROUP = 0;
  private static final int SCRATCH = 1;
  private static final int ALLOWED = 2;
  private static final long CLEARED = 0;

  final ProductGraph product;

  /** Their indexes. */
  final LongSet members;

  private final int words;
  private final int width;

  /** For each 64 indexes, those that were suspects at first, and how many such come before. */
  private final LongArray ranks;

  private final LongArray records;
  private @Nullable Object version;

  /** Takes the set over. All are of one group, and are allowed every request. */
  SccCandidates(ProductGraph product, LongSet members) {
    this.product = product;
    this.members = members;
    words = product.moves.words;
    width = ALLOWED + 2 * words;
    ranks = new LongArray(product.graph.cache);
    records = new LongArray(product.graph.cache);
    long count = 0;
    for (long index = members.next(0); index >= 0; index = members.next((index | 63) + 1)) {
      ranks.set(2 * (index >>> 6), members.wordOf(index));
      ranks.set(2 * (index >>> 6) + 1, count);
      count += Long.bitCount(members.wordOf(index));
    }
    for (long rank = 0; rank < count; rank++) {
      reset(rank * width, 1, product.moves.all);
    }
  }

  /** The record of an index; negative if that is no suspect. */
  long find(long index) {
    long word = ranks.get(2 * (index >>> 6));
    if ((word & 1L << index) == 0) {
      return -1;
    }
    long rank = ranks.get(2 * (index >>> 6) + 1) + Long.bitCount(word & ((1L << index) - 1));
    return group(rank * width) == CLEARED ? -1 : rank * width;
  }

  /** The record of an index; negative if that is no suspect of the given group. */
  long find(long index, long group) {
    long record = find(index);
    return record >= 0 && group(record) == group ? record : -1;
  }

  void clear(long index, long record) {
    version = null;
    members.remove(index);
    records.set(record + GROUP, CLEARED);
  }

  /** Gives a suspect a group and its allowed requests, and leaves it no note or response. */
  void reset(long record, long group, long[] allowed) {
    version = null;
    records.set(record + GROUP, group == CLEARED ? 1 : group);
    records.set(record + SCRATCH, 0);
    for (int word = 0; word < words; word++) {
      records.set(record + ALLOWED + word, allowed[word]);
      setResponses(record, word, 0);
    }
  }

  /** A token that stays the same until one of the three facts changes. */
  Object version() {
    if (version == null) {
      version = new Object();
    }
    return version;
  }

  long group(long record) {
    return records.get(record + GROUP);
  }

  /** Fills the mask with the suspect's allowed requests, and returns it. */
  long[] allowed(long record, long[] mask) {
    for (int word = 0; word < words; word++) {
      mask[word] = records.get(record + ALLOWED + word);
    }
    return mask;
  }

  /** A number that each phase uses in its own way. */
  long scratch(long record) {
    return records.get(record + SCRATCH);
  }

  void setScratch(long record, long scratch) {
    records.set(record + SCRATCH, scratch);
  }

  /** One word of the responses that have spread to a suspect. */
  long responses(long record, int word) {
    return records.get(record + ALLOWED + words + word);
  }

  void setResponses(long record, int word, long responses) {
    records.set(record + ALLOWED + words + word, responses);
  }

  void drop() {
    members.close();
    ranks.close();
    records.close();
  }
}
