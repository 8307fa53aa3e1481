package fathom.worker.liveness;

import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.LongSet;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * This worker's nodes that may lie on a fair cycle of two nodes or more. Each has a record.
 *
 * <p>Every phase keeps three invariants: all the nodes of such a cycle are candidates, they are in
 * one <em>group</em>, and each is <em>allowed</em> every request that the cycle makes. The
 * candidates of a group are allowed the same requests. So a cycle check can resume from the
 * candidates, their groups and their allowed requests alone.
 */
final class SccCandidates {
  /** The size of a candidate whose masks have one word, with its share of any phase's stacks. */
  static final int BYTES = 10 * Long.BYTES;

  private static final int GROUP = 0;
  private static final int SCRATCH = 1;
  private static final int ALLOWED = 2;

  final ProductGraph product;

  /** The candidates' indexes. */
  final LongSet members;

  private final int words;
  private final int width;

  /** For each 64 indexes: a bit for each initial candidate, and the number of those before them. */
  private final LongArray ranks;

  /** The allowed requests are stored as those that are not, so a new record is all zeros. */
  private final LongArray records;

  private final LongAdder size = new LongAdder();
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
    size.add(count);
  }

  long size() {
    return size.sum();
  }

  /** The record of an index; negative if that is no candidate. */
  long find(long index) {
    return members.contains(index) ? recordOf(index) : -1;
  }

  /** The record of an index that is a candidate, or has been one. */
  long recordOf(long index) {
    long before = ranks.get(2 * (index >>> 6)) & ((1L << index) - 1);
    return (ranks.get(2 * (index >>> 6) + 1) + Long.bitCount(before)) * width;
  }

  /** The record of an index; negative if that is no candidate of the given group. */
  long find(long index, long group) {
    long record = find(index);
    return record >= 0 && group(record) == group ? record : -1;
  }

  /** Says whether it was a candidate. Of several threads that remove it, one is told so. */
  boolean remove(long index) {
    boolean wasMember = members.remove(index);
    if (wasMember) {
      changed();
      size.decrement();
    }
    return wasMember;
  }

  /** Sets a candidate's group and allowed requests, and zeroes its scratch value and responses. */
  void reset(long record, long group, long[] allowed) {
    records.set(record + GROUP, group);
    records.set(record + SCRATCH, 0);
    allow(record, allowed);
    for (int word = 0; word < words; word++) {
      setResponses(record, word, 0);
    }
  }

  void allow(long record, long[] allowed) {
    changed();
    for (int word = 0; word < words; word++) {
      records.set(record + ALLOWED + word, allowed[word] ^ product.moves.all[word]);
    }
  }

  /** Most calls only read, since threads that wrote would fight over the cache line. */
  private void changed() {
    if (version != null) {
      version = null;
    }
  }

  /** A token that stays the same until a candidate is removed or reset. */
  Object version() {
    if (version == null) {
      version = new Object();
    }
    return version;
  }

  long group(long record) {
    return records.get(record + GROUP);
  }

  /** Fills the mask with the candidate's allowed requests, and returns it. */
  long[] allowed(long record, long[] mask) {
    for (int word = 0; word < words; word++) {
      mask[word] = records.get(record + ALLOWED + word) ^ product.moves.all[word];
    }
    return mask;
  }

  /** A number whose meaning each phase defines. Threads synchronize through it. */
  long scratch(long record) {
    return records.getVolatile(record + SCRATCH);
  }

  void setScratch(long record, long scratch) {
    records.setRelease(record + SCRATCH, scratch);
  }

  boolean replaceScratch(long record, long expected, long scratch) {
    return records.compareAndSet(record + SCRATCH, expected, scratch);
  }

  /** Returns the sum. */
  long addToScratch(long record, long added) {
    return records.getAndAdd(record + SCRATCH, added) + added;
  }

  /** Takes the scratch value, and keeps other threads from it until {@link #setScratch}. */
  long lockScratch(long record) {
    return records.lock(record + SCRATCH);
  }

  /** One word of the responses that have propagated to a candidate. */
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
