package fathom.bench.micro;

import fathom.worker.resource.Records;
import fathom.worker.visited.Sorter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Sorts one shard's candidates, of which 40% are duplicates. */
public class SortBenchmark extends Defaults {
  private final Sorter sorter = new Sorter();
  private final Records in = Fingerprints.random(1, STATES / 5 * 3);
  private final Records out = new Records(Records.PLAIN);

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
