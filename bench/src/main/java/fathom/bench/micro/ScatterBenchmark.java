package fathom.bench.micro;

import fathom.worker.frontier.Candidates;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Deals a level's candidates out to the lists of 256 shards, in memory. */
public class ScatterBenchmark extends Defaults {
  private static final int SHARDS = 256;
  private static final int ROUNDS = 40;

  private final FingerprintRecords records = Fingerprints.random(1, STATES);
  private final PagePool.Local stash = new PagePool().newLocalPool();
  private final MemoryQuota memory = new MemoryQuota(Long.MAX_VALUE);
  private final Candidates lists =
      new Candidates(
          new Candidates.Setup(
              SHARDS, FingerprintRecords.PLAIN, 1, memory, new WorkDirectory(Path.of(""), false)),
          stash,
          new IoBuffer(0));

  @Benchmark
  @OperationsPerInvocation(ROUNDS * STATES)
  public void scatter() {
    for (long round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < STATES; i++) {
        lists.add((int) (records.high(i) >>> 56), records, i, round * STATES);
      }
    }
    for (int shard = 0; shard < SHARDS; shard++) {
      lists.discard(shard, stash);
    }
    lists.reset();
  }
}
