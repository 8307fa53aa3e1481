package fathom.worker.visited.stored;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Finds sorted candidates in a stored run, in two passes. The first reads the tags of the buckets
 * that the candidates fall in. The second reads high parts, only where a tag matched. Old states
 * are seldom reached again, so most of a run costs four bytes a state.
 */
public final class RunProber {
  private static final int TABLE_SLOTS = 1 << 13;

  // A chained hash table of one bucket's candidates, by tag. Links count from 1.
  private final int[] heads = new int[TABLE_SLOTS];
  private int[] links = new int[0];
  private int[] tags = new int[0];

  // For each match of tags: the candidate's index (upper 32 bits) and the state's index in its
  // bucket.
  private long[] matches = new long[64];
  private int matchCount;

  /** Like {@link MemoryRun#confirm}, for a run on disk. */
  public int confirm(StoredRun run, FingerprintRecords candidates, int[] indexes, int count) {
    matchCount = 0;
    try (ColumnReader reader = reader(run, RunColumn.TAGS, candidates, indexes, count)) {
      int from = 0;
      while (from < count) {
        int bucket = run.buckets().of(candidates.high(indexes[from]));
        int to = from + 1;
        while (to < count && run.buckets().of(candidates.high(indexes[to])) == bucket) {
          to++;
        }
        index(candidates, indexes, from, to - from);
        match(reader.read(bucket), indexes, from);
        for (int i = 0; i < to - from; i++) {
          heads[tags[i] & (TABLE_SLOTS - 1)] = 0;
        }
        from = to;
      }
    }
    return matchCount == 0 ? 0 : verify(run, candidates, indexes);
  }

  private void index(FingerprintRecords candidates, int[] indexes, int from, int count) {
    if (tags.length < count) {
      tags = new int[count + count / 4];
      links = new int[tags.length];
    }
    for (int i = 0; i < count; i++) {
      int index = indexes[from + i];
      int tag = RunColumn.tag(candidates.high(index), candidates.low(index));
      tags[i] = tag;
      links[i] = heads[tag & (TABLE_SLOTS - 1)];
      heads[tag & (TABLE_SLOTS - 1)] = i + 1;
    }
  }

  private void match(ByteBuffer stored, int[] indexes, int from) {
    int[] table = heads;
    int states = stored.limit() / Integer.BYTES;
    for (int place = 0; place < states; place++) {
      int tag = stored.getInt(place * Integer.BYTES);
      if (table[tag & (TABLE_SLOTS - 1)] != 0) {
        follow(tag, place, indexes, from);
      }
    }
  }

  private void follow(int tag, int place, int[] indexes, int from) {
    for (int link = heads[tag & (TABLE_SLOTS - 1)]; link != 0; link = links[link - 1]) {
      if (tags[link - 1] == tag) {
        if (matchCount == matches.length) {
          matches = Arrays.copyOf(matches, matchCount * 2);
        }
        matches[matchCount++] = (long) indexes[from + link - 1] << 32 | place;
      }
    }
  }

  /** Compares high parts. True matches come in the run's order, which is the candidates' too. */
  private int verify(StoredRun run, FingerprintRecords candidates, int[] found) {
    int[] matched = new int[matchCount];
    Arrays.setAll(matched, i -> (int) (matches[i] >> 32));
    int count = 0;
    try (ColumnReader reader = reader(run, RunColumn.HIGHS, candidates, matched, matchCount)) {
      int bucket = run.buckets().of(candidates.high(matched[0]));
      ByteBuffer highs = reader.read(bucket);
      for (int i = 0; i < matchCount; i++) {
        long high = candidates.high(matched[i]);
        if (run.buckets().of(high) != bucket) {
          bucket = run.buckets().of(high);
          highs = reader.read(bucket);
        }
        if (highs.getLong((int) matches[i] * Long.BYTES) == high) {
          found[count++] = matched[i];
        }
      }
    }
    return count;
  }

  private ColumnReader reader(
      StoredRun run, RunColumn column, FingerprintRecords candidates, int[] indexes, int count) {
    FingerprintBuckets buckets = run.buckets();
    int first = buckets.of(candidates.high(indexes[0]));
    int last = buckets.of(candidates.high(indexes[count - 1]));
    int wanted = 0;
    int previous = -1;
    for (int i = 0; i < count; i++) {
      int bucket = buckets.of(candidates.high(indexes[i]));
      wanted += bucket == previous ? 0 : 1;
      previous = bucket;
    }
    return run.open(column, first, last, wanted);
  }
}
