package fathom.worker.visited.stored;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.visited.run.BloomFilter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** Writes one run as an SST file, bucket by bucket. */
public final class RunWriter implements AutoCloseable {
  private static final int STATE_BYTES = Integer.BYTES + 2 * Long.BYTES;

  private final RunStore store;
  private final RunKeys keys;
  private final FingerprintBuckets buckets;
  private final BloomFilter filter;
  private final Path file;
  private final SstFileWriter writer;

  // Keys must ascend, so these two columns wait until the segment's tags are written.
  private final List<byte[]> highs = new ArrayList<>();
  private final List<byte[]> parents = new ArrayList<>();
  private int bucket;

  /** Starts the file of a run whose filter is still empty. */
  public RunWriter(StoredRun run) {
    store = run.store();
    keys = run.keys();
    buckets = run.buckets();
    filter = run.filter();
    store.resize(keys, run.span().states() * STATE_BYTES);
    file = store.newFile();
    writer = store.newWriter();
    try {
      writer.open(file.toString());
    } catch (RocksDBException e) {
      writer.close();
      throw store.fault("write", e);
    }
  }

  /** Writes the next bucket, which may be empty. */
  public void append(FingerprintRecords sorted) {
    byte[] tagBytes = new byte[sorted.size() * Integer.BYTES];
    byte[] highBytes = new byte[sorted.size() * Long.BYTES];
    byte[] parentBytes = new byte[sorted.size() * Long.BYTES];
    encode(sorted, wrap(tagBytes), wrap(highBytes), wrap(parentBytes));
    put(RunColumn.TAGS, bucket++, tagBytes);
    highs.add(highBytes);
    parents.add(parentBytes);
    if (highs.size() == keys.segmentBuckets() || bucket == buckets.count()) {
      flush(RunColumn.HIGHS, highs);
      flush(RunColumn.PARENTS, parents);
    }
  }

  private void encode(
      FingerprintRecords sorted, ByteBuffer tagsOut, ByteBuffer highsOut, ByteBuffer links) {
    for (int i = 0; i < sorted.size(); i++) {
      long high = sorted.high(i);
      int low = sorted.low(i);
      filter.add(high, low);
      tagsOut.putInt(i * Integer.BYTES, RunColumn.tag(high, low));
      highsOut.putLong(i * Long.BYTES, high);
      links.putLong(i * Long.BYTES, sorted.parent(i));
    }
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private void flush(RunColumn column, List<byte[]> values) {
    for (int i = 0; i < values.size(); i++) {
      put(column, bucket - values.size() + i, values.get(i));
    }
    values.clear();
  }

  private void put(RunColumn column, int index, byte[] value) {
    try {
      writer.put(keys.of(column, index), value);
    } catch (RocksDBException e) {
      throw store.fault("write", e);
    }
  }

  /** Ends the file. The run can be read once the file is committed. */
  Path finish() {
    try {
      writer.finish();
      store.resize(keys, Files.size(file));
      return file;
    } catch (RocksDBException | IOException e) {
      throw store.fault("write", e);
    }
  }

  @Override
  public void close() {
    writer.close();
  }
}
