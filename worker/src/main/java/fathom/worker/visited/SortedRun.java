package fathom.worker.visited;

import fathom.worker.resource.FingerprintRecords;
import java.util.OptionalLong;

/** Visited states of one shard with their parents, sorted by fingerprint and never changed. */
sealed interface SortedRun extends MergeSource permits MemoryRun, StoredRun {
  BloomFilter filter();

  /**
   * Keeps, of the first {@code count} indexes into sorted candidates, those whose whole fingerprint
   * is in this run, and returns how many those are.
   */
  int confirm(FingerprintRecords candidates, int[] indexes, int count, MergeBuffers bench);

  /** The parent of a state with this high part, if the run holds one. */
  OptionalLong parentOf(long high, MergeBuffers bench);

  /** Reads the run in order, and leaves it as it is. */
  Reader read(MergeBuffers bench);
}
