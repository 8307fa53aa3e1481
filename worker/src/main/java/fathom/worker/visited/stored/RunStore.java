package fathom.worker.visited.stored;

import fathom.worker.resource.OpenFiles;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.EnvOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/**
 * The RocksDB database of a job's stored runs. It only ingests and deletes whole SST files, and
 * never puts single keys.
 */
public final class RunStore implements AutoCloseable {
  /** Below the size of a bucket, so that a lookup reads one bucket and no more. */
  private static final int BLOCK_BYTES = 2048;

  // Each shard of a cache has a lock, so there is one for each thread, if each then holds this
  // much.
  private static final int CACHE_SHARD_BYTES = 4 << 20;
  private static final int CACHE_SHARD_FILES = 64;
  private static final int LEAST_CACHE_SHARDS = 4;

  private final WorkDirectory directory;
  private final VisitedLimits limits;
  private final Path path;
  private final Cache cache;
  private final Options options;
  private final EnvOptions writing;
  private final RocksDB db;
  private final Set<Path> unfinished = ConcurrentHashMap.newKeySet();
  private final Map<RunKeys, Long> fileBytes = new ConcurrentHashMap<>();
  private final AtomicLong runs = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  public RunStore(WorkDirectory directory, VisitedLimits limits) {
    this.directory = directory;
    this.limits = limits;
    RocksLibrary.load(directory.path());
    path = directory.path().resolve("visited");
    int shardBits = shardBits(limits.threads(), limits.cacheBytes() / CACHE_SHARD_BYTES);
    cache = new LRUCache(limits.cacheBytes(), shardBits, false, 0.9);
    options = options(cache, directory.isDirect(), OpenFiles.ofThisProcess(limits.threads()));
    writing =
        new EnvOptions()
            .setUseDirectWrites(directory.isDirect())
            .setWritableFileMaxBufferSize(limits.readaheadBytes() * 4);
    try {
      db = RocksDB.open(options, path.toString());
    } catch (RocksDBException e) {
      throw fault("open", e);
    }
  }

  private static int shardBits(int threads, long affordable) {
    long shards = Math.max(LEAST_CACHE_SHARDS, Math.min(2L * threads - 1, affordable));
    return Long.numberOfTrailingZeros(Long.highestOneBit(shards));
  }

  private static Options options(Cache cache, boolean direct, OpenFiles files) {
    BlockBasedTableConfig tables =
        new BlockBasedTableConfig()
            .setBlockSize(BLOCK_BYTES)
            .setBlockCache(cache)
            .setCacheIndexAndFilterBlocks(true)
            .setCacheIndexAndFilterBlocksWithHighPriority(true)
            .setIndexBlockRestartInterval(16);
    return new Options()
        .setCreateIfMissing(true)
        .setErrorIfExists(true)
        .setTableFormatConfig(tables)
        .setCompressionType(CompressionType.NO_COMPRESSION)
        .setDisableAutoCompactions(true)
        .setUseDirectReads(direct)
        .setAllowFAllocate(false)
        .setMaxOpenFiles(files.forRuns())
        // Each shard of the cache of open files rounds its share up, so they must not be small.
        .setTableCacheNumshardbits(shardBits(files.threads(), files.forRuns() / CACHE_SHARD_FILES))
        .setMaxFileOpeningThreads(1)
        .setStatsDumpPeriodSec(0)
        .setStatsPersistPeriodSec(0)
        .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL);
  }

  public VisitedLimits limits() {
    return limits;
  }

  RocksDB db() {
    return db;
  }

  /** The size of the runs' files. */
  long bytes() {
    return bytes.get();
  }

  public long newRunId() {
    return runs.getAndIncrement();
  }

  /** Names a file that this store deletes when it closes, unless it was committed. */
  Path newFile() {
    Path file = directory.newFile("run");
    unfinished.add(file);
    return file;
  }

  SstFileWriter newWriter() {
    return new SstFileWriter(writing, options);
  }

  /** Counts a run's file: about what it will hold before it is written, and all of it after. */
  void resize(RunKeys run, long size) {
    long addedBytes = size - bytesOf(run);
    fileBytes.put(run, size);
    count(addedBytes);
  }

  long bytesOf(RunKeys run) {
    return fileBytes.getOrDefault(run, 0L);
  }

  /**
   * Makes written runs readable, and deletes the runs that they replace. Only one thread may do so
   * at a time: RocksDB would put files of overlapping commits on different levels.
   */
  void commit(List<Path> files, List<RunKeys> replaced) {
    try (IngestExternalFileOptions ingest = new IngestExternalFileOptions()) {
      ingest.setMoveFiles(true).setSnapshotConsistency(false);
      db.ingestExternalFile(files.stream().map(Path::toString).toList(), ingest);
    } catch (RocksDBException e) {
      throw fault("write", e);
    }
    files.forEach(unfinished::remove);
    if (!replaced.isEmpty()) {
      delete(replaced);
    }
  }

  /** Deletes committed runs. Any thread may call this. */
  void delete(List<RunKeys> unwanted) {
    List<byte[]> ranges = new ArrayList<>();
    for (RunKeys run : unwanted) {
      ranges.add(run.of(RunColumn.TAGS, 0));
      ranges.add(run.end());
    }
    try {
      db.deleteFilesInRanges(db.getDefaultColumnFamily(), ranges, false);
    } catch (RocksDBException e) {
      throw fault("write", e);
    }
    for (RunKeys run : unwanted) {
      count(-bytesOf(run));
      fileBytes.remove(run);
    }
  }

  private void count(long addedBytes) {
    bytes.addAndGet(addedBytes);
    directory.count(addedBytes);
  }

  WorkerFault fault(String verb, Exception cause) {
    return new WorkerFault("cannot " + verb + " the visited set in " + path, cause);
  }

  WorkerFault damaged() {
    return new WorkerFault("the visited set in " + path + " is damaged: a bucket is missing");
  }

  /** Closes the database and deletes its files. */
  @Override
  public void close() {

    db.close();
    try (cache;
        options;
        writing) {
      RocksDB.destroyDB(path.toString(), options);
      unfinished.forEach(WorkDirectory::delete);
      count(-bytes.get());
    } catch (RocksDBException e) {
      throw fault("delete", e);
    }
  }
}
