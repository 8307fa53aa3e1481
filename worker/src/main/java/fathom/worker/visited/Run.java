package fathom.worker.visited;

import fathom.worker.resource.Records;
import java.util.OptionalLong;

/** Visited states of one shard with their parents, sorted by fingerprint and never changed. */
sealed interface Run extends Source permits MemoryRun, StoredRun {
  Filter filter();

  /**
   * Keeps, of the first {@code count} indexes into sorted candidates, those whose whole fingerprint
   * is in this run, and returns how many those are.
   */
  int confirm(Records candidates, int[] indexes, int count, Workbench bench);

  /** The parent of a state with this high part, if the run holds one. */
  OptionalLong parentOf(long high, Workbench bench);

  /** Reads the run in order, and leaves it as it is. */
  Reader read(Workbench bench);
}
