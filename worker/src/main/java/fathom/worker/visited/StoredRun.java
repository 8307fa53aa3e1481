package fathom.worker.visited;

import fathom.worker.resource.FingerprintBuckets;
import fathom.worker.resource.FingerprintRecords;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * A run in one file of RocksDB. Only its filter is in memory: the scale says which bucket a
 * fingerprint is in.
 */
record StoredRun(RunKeys keys, RunSpan span, FingerprintBuckets scale, BloomFilter filter)
    implements SortedRun {

  int buckets() {
    return scale.slots();
  }

  @Override
  public int confirm(FingerprintRecords candidates, int[] indexes, int count, MergeBuffers bench) {
    return bench.prober().confirm(this, candidates, indexes, count);
  }

  @Override
  public OptionalLong parentOf(long high, MergeBuffers bench) {
    int bucket = scale.slot(high);
    try (ColumnReader highs = new ColumnReader(this, RunColumn.HIGHS, bucket, bucket, 1, bench);
        ColumnReader parents =
            new ColumnReader(this, RunColumn.PARENTS, bucket, bucket, 1, bench)) {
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
  public Reader consume(MergeBuffers bench) {
    return read(bench);
  }

  @Override
  public Reader read(MergeBuffers bench) {
    return new Reader() {
      private final ColumnReader tags = whole(RunColumn.TAGS, bench);
      private final ColumnReader highs = whole(RunColumn.HIGHS, bench);
      private final ColumnReader parents = whole(RunColumn.PARENTS, bench);
      private int bucket;

      @Override
      public boolean next(FingerprintRecords into) {
        if (bucket == buckets()) {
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

  private ColumnReader whole(RunColumn column, MergeBuffers bench) {
    return new ColumnReader(this, column, 0, buckets() - 1, buckets(), bench);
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
