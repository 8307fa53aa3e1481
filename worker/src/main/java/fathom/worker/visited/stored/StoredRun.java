package fathom.worker.visited.stored;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.visited.run.BloomFilter;
import fathom.worker.visited.run.RunSpan;
import fathom.worker.visited.run.SortedRun;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;

/**
 * A run in one SST file of RocksDB. Only its filter is in memory. It needs no index, since a
 * fingerprint's bucket follows from its value.
 */
public record StoredRun(
    RunStore store,
    RunKeys keys,
    RunSpan span,
    FingerprintBuckets buckets,
    BloomFilter filter,
    long digest)
    implements SortedRun {

  /** The same run, once it is written and its digest is known. */
  public StoredRun withDigest(long ofContent) {
    return new StoredRun(store, keys, span, buckets, filter, ofContent);
  }

  /** Deletes its file, which must have been committed. */
  public void delete() {
    store.delete(List.of(keys));
  }

  /** Opens a column to read {@code wanted} of the buckets from {@code first} to {@code last}. */
  ColumnReader open(RunColumn column, int first, int last, int wanted) {
    return new ColumnReader(
        store, keys, column, span.states() / buckets.count() + 1, first, last, wanted);
  }

  @Override
  public OptionalLong parentOf(long high) {
    int bucket = buckets.of(high);
    try (ColumnReader highs = open(RunColumn.HIGHS, bucket, bucket, 1);
        ColumnReader parents = open(RunColumn.PARENTS, bucket, bucket, 1)) {
      ByteBuffer values = highs.read(bucket);
      for (int at = 0; at < values.limit(); at += Long.BYTES) {
        if (values.getLong(at) == high) {
          return OptionalLong.of(parents.read(bucket).getLong(at));
        }
      }
      return OptionalLong.empty();
    }
  }

  @Override
  public Reader consume(PagePool.Local pool) {
    return read();
  }

  @Override
  public Reader read() {
    return new Reader() {
      private final ColumnReader tags = whole(RunColumn.TAGS);
      private final ColumnReader highs = whole(RunColumn.HIGHS);
      private final ColumnReader parents = whole(RunColumn.PARENTS);
      private int bucket;

      @Override
      public boolean next(FingerprintRecords into) {
        if (bucket == buckets.count()) {
          return false;
        }
        decode(tags.read(bucket), highs.read(bucket), parents.read(bucket), into);
        bucket++;
        return true;
      }

      @Override
      public void close() {
        tags.close();
        highs.close();
        parents.close();
      }
    };
  }

  private ColumnReader whole(RunColumn column) {
    return open(column, 0, buckets.count() - 1, buckets.count());
  }

  private static void decode(
      ByteBuffer tags, ByteBuffer highs, ByteBuffer parents, FingerprintRecords into) {
    int states = tags.limit() / Integer.BYTES;
    for (int i = 0; i < states; i++) {
      long high = highs.getLong(i * Long.BYTES);
      int low = RunColumn.tag(high, tags.getInt(i * Integer.BYTES));
      into.add(high, low, 0, parents.getLong(i * Long.BYTES), 0);
    }
  }
}
