package fathom.worker.visited;

import fathom.worker.resource.Records;
import java.util.OptionalLong;

/** Visited states of one shard with their parents, sorted by fingerprint and never changed. */
sealed interface Run permits MemoryRun, StoredRun {
  Span span();

  Filter filter();

  /**
   * Keeps, of the first {@code count} indexes into sorted candidates, those whose whole fingerprint
   * is in this run, and returns how many those are.
   */
  int confirm(Records candidates, int[] indexes, int count, Workbench bench);

  /** The parent of a state with this high part, if the run holds one. */
  OptionalLong parentOf(long high, Workbench bench);

  /** Reads the run in order for a merge, which is its last use. */
  Reader consume(Workbench bench);

  /** Hands out a run a few hundred states at a time. */
  interface Reader extends AutoCloseable {
    /** Fills an empty list of plain records with the next states, if any; false at the end. */
    boolean next(Records into);

    @Override
    void close();
  }
}
