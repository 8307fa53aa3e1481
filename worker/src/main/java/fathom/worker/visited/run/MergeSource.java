package fathom.worker.visited.run;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import java.util.List;

/** Sorted states that a merge can take in: a run, or one that a checkpoint holds. */
public interface MergeSource {
  RunSpan span();

  /** Reads the states in order for a merge, which is their last use. */
  Reader consume(PagePool.Local pool);

  /** The span of the run that these would merge into. No state is in two runs. */
  static RunSpan spanOf(List<? extends MergeSource> runs) {
    long states = 0;
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (MergeSource run : runs) {
      states += run.span().states();
      first = Math.min(first, run.span().first());
      last = Math.max(last, run.span().last());
    }
    return new RunSpan(states, first, last);
  }

  /** Hands out states a few hundred at a time. */
  interface Reader extends AutoCloseable {
    /** Fills an empty list of plain records with the next states, if any; false at the end. */
    boolean next(FingerprintRecords into);

    @Override
    void close();
  }
}
