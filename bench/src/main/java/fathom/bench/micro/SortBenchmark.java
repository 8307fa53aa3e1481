package fathom.bench.micro;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Sorts one shard's candidates, of which 40% are duplicates. */
public class SortBenchmark extends Defaults {
  private final RecordSorter sorter = new RecordSorter();
  private final FingerprintRecords in = Fingerprints.random(1, STATES / 5 * 3);
  private final FingerprintRecords out = new FingerprintRecords(FingerprintRecords.PLAIN);

  public SortBenchmark() {
    in.addAll(in.data(), 0, STATES - in.size());
  }

  @Benchmark
  @OperationsPerInvocation(STATES)
  public int sort() {
    sorter.sort(in, out);
    return out.size();
  }
}
