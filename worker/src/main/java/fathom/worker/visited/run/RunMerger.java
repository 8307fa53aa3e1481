package fathom.worker.visited.run;

import fathom.worker.records.FingerprintBuckets;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkerFault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Merges runs a bucket at a time: it takes each run's part of the bucket, and sorts them together.
 * A bucket fits the processor's L1 cache, and the cost does not depend on the number of runs.
 */
public final class RunMerger {
  /** The mean number of states in a bucket. */
  public static final int BUCKET_STATES = 1024;

  private final RecordSorter sorter = new RecordSorter();
  private final FingerprintRecords gathered = new FingerprintRecords(FingerprintRecords.PLAIN);
  private final FingerprintRecords sorted = new FingerprintRecords(FingerprintRecords.PLAIN);

  public static FingerprintBuckets bucketsOf(RunSpan span) {
    return new FingerprintBuckets(
        span.first(), span.last(), Math.toIntExact(span.states() / BUCKET_STATES + 1));
  }

  /** Consumes the runs, and passes every bucket to {@code out} in order. */
  public void merge(
      List<? extends MergeSource> runs,
      FingerprintBuckets buckets,
      PagePool.Local pool,
      Consumer<FingerprintRecords> out) {
    List<Input> inputs = new ArrayList<>();
    long states = 0;
    try {
      runs.forEach(run -> inputs.add(new Input(run.consume(pool))));
      for (int bucket = 0; bucket < buckets.count(); bucket++) {
        gathered.clear();
        for (Input input : inputs) {
          input.take(buckets, bucket, gathered);
        }
        FingerprintRecords result = gathered;
        if (inputs.size() > 1) {
          sorter.sort(gathered, sorted);
          result = sorted;
        }
        states += result.size();
        out.accept(result);
      }
    } finally {
      inputs.forEach(input -> input.reader.close());
    }
    if (states != MergeSource.spanOf(runs).states()) {
      throw new WorkerFault(
          "a merge of " + MergeSource.spanOf(runs).states() + " visited states gave " + states);
    }
  }

  private static final class Input {
    private final MergeSource.Reader reader;
    private final FingerprintRecords ahead = new FingerprintRecords(FingerprintRecords.PLAIN);
    private int at;

    Input(MergeSource.Reader reader) {
      this.reader = reader;
    }

    void take(FingerprintBuckets buckets, int bucket, FingerprintRecords into) {
      do {
        int end = endOf(buckets, bucket);
        into.addAll(ahead.data(), at, end - at);
        at = end;
      } while (at == ahead.size() && refill());
    }

    private int endOf(FingerprintBuckets buckets, int bucket) {
      int from = at;
      int to = ahead.size();
      while (from < to) {
        int middle = (from + to) >>> 1;
        if (buckets.of(ahead.high(middle)) <= bucket) {
          from = middle + 1;
        } else {
          to = middle;
        }
      }
      return from;
    }

    private boolean refill() {
      ahead.clear();
      at = 0;
      return reader.next(ahead);
    }
  }
}
