package fathom.worker.visited;

import fathom.worker.resource.FingerprintRecords;

/** Sorted states that a merge can take in: a run, or one that a checkpoint holds. */
interface MergeSource {
  RunSpan span();

  /** Reads the states in order for a merge, which is their last use. */
  Reader consume(MergeBuffers bench);

  /** Hands out states a few hundred at a time. */
  interface Reader extends AutoCloseable {
    /** Fills an empty list of plain records with the next states, if any; false at the end. */
    boolean next(FingerprintRecords into);

    @Override
    void close();
  }
}
