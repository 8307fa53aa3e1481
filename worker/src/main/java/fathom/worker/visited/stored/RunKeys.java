package fathom.worker.visited.stored;

import java.nio.ByteBuffer;

/**
 * The keys of one stored run: format, shard, run, segment, column, bucket. No two runs overlap, so
 * RocksDB never compacts. A segment is as many buckets as a writer holds at once; within it each
 * column lies in one piece.
 */
public record RunKeys(int shard, long run, int segmentBuckets) {
  private static final byte FORMAT = 1;
  private static final int KEY_BYTES = 22;

  byte[] of(RunColumn column, int bucket) {
    return prefix()
        .putInt(bucket / segmentBuckets)
        .put((byte) column.ordinal())
        .putInt(bucket)
        .array();
  }

  /** A key above all of this run's, and below all of the next one's. */
  byte[] end() {
    return prefix().putInt(-1).array();
  }

  private ByteBuffer prefix() {
    return ByteBuffer.allocate(KEY_BYTES).put(FORMAT).putInt(shard).putLong(run);
  }
}
