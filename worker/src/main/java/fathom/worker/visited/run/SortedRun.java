package fathom.worker.visited.run;

import java.util.OptionalLong;

/** Visited states of one shard with their parents, sorted by fingerprint and never changed. */
public interface SortedRun extends MergeSource {
  /** The parent of a state with this high part, if the run holds one. */
  OptionalLong parentOf(long high);

  /** The sum of {@link FingerprintRecords#digest} over its states. */
  long digest();

  /** Reads the run in order, and leaves it as it is. */
  Reader read();
}
