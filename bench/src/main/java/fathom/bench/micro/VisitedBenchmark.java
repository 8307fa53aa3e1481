package fathom.bench.micro;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.visited.MergeBuffers;
import fathom.worker.visited.VisitedSet;
import fathom.worker.visited.stored.VisitedLimits;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Checks sorted candidates against a run of a million states, in memory or by direct reads. */
public class VisitedBenchmark extends Defaults {
  private static final int RUN_STATES = 1_000_000;

  @Param({"false", "true"})
  public boolean stored;

  @Param({"0", "20"})
  public int seenPercent;

  private final WorkDirectory directory =
      new WorkDirectory(Path.of(System.getProperty("java.io.tmpdir")), true);
  private final VisitedSet visited =
      new VisitedSet(new int[1], directory, new VisitedLimits(1, RUN_STATES, 4 << 20, 64 << 20));
  private final MergeBuffers bench = visited.newBuffers(new PagePool().newLocalPool());
  private final FingerprintRecords work = new FingerprintRecords(FingerprintRecords.PLAIN);
  private FingerprintRecords candidates = work;

  @Setup
  public void fill() {
    visited.limitMemory(stored ? 0 : Long.MAX_VALUE);
    VisitedSet.Addition addition = visited.add(0, bench);
    addition.keepNew(Fingerprints.sorted(Fingerprints.random(1, RUN_STATES)));
    addition.finish();
    visited.commit();
    FingerprintRecords mixed = Fingerprints.random(1, STATES / 100 * seenPercent);
    mixed.addAll(Fingerprints.random(2, STATES).data(), 0, STATES - mixed.size());
    candidates = Fingerprints.sorted(mixed);
  }

  /** The addition is never finished, so each invocation meets the same run. */
  @Benchmark
  @OperationsPerInvocation(STATES)
  public int keepNew() {
    work.clear();
    work.addAll(candidates.data(), 0, STATES);
    visited.add(0, bench).keepNew(work);
    return work.size();
  }

  @TearDown
  public void delete() {
    visited.close();
    directory.close();
  }
}
