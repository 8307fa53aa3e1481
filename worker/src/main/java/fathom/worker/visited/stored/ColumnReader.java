package fathom.worker.visited.stored;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Reads buckets of one column of a stored run, in ascending order, by lookups or by a scan. */
final class ColumnReader implements AutoCloseable {
  /** A random read takes about as long as reading this much in sequence. */
  private static final int LOOKUP_COST_BYTES = 80 << 10;

  private final RunStore store;
  private final RunKeys keys;
  private final RunColumn column;
  private final int lastBucket;
  private final long bucketBytes;

  private final boolean scans;
  private final ReadOptions options;
  private byte[] value;
  private @Nullable RocksIterator iterator;
  private int position;

  /** Prepares to read {@code wanted} of the run's buckets, none of them after {@code last}. */
  ColumnReader(
      RunStore store,
      RunKeys keys,
      RunColumn column,
      long bucketStates,
      int first,
      int last,
      int wanted) {
    this.store = store;
    this.keys = keys;
    this.column = column;
    lastBucket = last;
    bucketBytes = bucketStates * column.stateBytes();

    scans = wanted > 1 && (long) wanted * LOOKUP_COST_BYTES > (last - first + 1) * bucketBytes;
    // A scan would push the files' indexes out of the cache.
    options = new ReadOptions().setFillCache(!scans);
    value = new byte[(int) (bucketBytes + bucketBytes / 4)];
  }

  /** Returns a bucket's values, which are valid until the next call. */
  ByteBuffer read(int bucket) {
    byte[] key = keys.of(column, bucket);
    ToIntFunction<byte[]> source = scans ? advance(bucket, key)::value : into -> get(key, into);
    int length = source.applyAsInt(value);
    if (length > value.length) {
      value = new byte[length];
      length = source.applyAsInt(value);
    }
    if (length < 0) {
      throw store.damaged();
    }
    return ByteBuffer.wrap(value, 0, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private int get(byte[] key, byte[] into) {
    try {
      return store.db().get(options, key, into);
    } catch (RocksDBException e) {
      throw store.fault("read", e);
    }
  }

  private RocksIterator advance(int bucket, byte[] key) {
    RocksIterator scan = iterator;
    if (scan == null || bucket / keys.segmentBuckets() != position / keys.segmentBuckets()) {
      scan = startSegment(bucket, key);
    }
    for (; position < bucket && scan.isValid(); position++) {
      scan.next();
    }
    if (scan.isValid() && Arrays.equals(scan.key(), key)) {
      return scan;
    }
    try {
      scan.status();
    } catch (RocksDBException e) {
      throw store.fault("read", e);
    }
    throw store.damaged();
  }

  /** Starts a scan whose reads end about where this segment's part of the column does. */
  private RocksIterator startSegment(int bucket, byte[] key) {
    closeIterator();
    int bucketCount =
        Math.min(lastBucket + 1 - bucket, keys.segmentBuckets() - bucket % keys.segmentBuckets());
    long bytes = bucketCount * (bucketBytes + bucketBytes / 32);
    options.setReadaheadSize(bytes / (bytes / store.limits().readaheadBytes() + 1));
    RocksIterator scan = store.db().newIterator(options);
    iterator = scan;
    scan.seek(key);
    position = bucket;
    return scan;
  }

  private void closeIterator() {
    if (iterator != null) {
      iterator.close();
      iterator = null;
    }
  }

  @Override
  public void close() {
    closeIterator();
    options.close();
  }
}
