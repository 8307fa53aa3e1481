package fathom.tla.query;

import fathom.tla.state.ReadLog;

/** Judges whether the closures from one place in the spec are worth remembering. */
final class SiteUse {
  private static final int RUNS_PER_REVIEW = 1 << 15;

  private final ReadLog reads;
  private long uses;
  private int runs;

  /** The first epoch in which the place is left alone. A run must read the same until then. */
  private long end = Long.MAX_VALUE;

  SiteUse(ReadLog reads) {
    this.reads = reads;
  }

  boolean isOff() {
    return reads.epoch() >= end;
  }

  /** Counts results that were asked for. */
  void used(long count) {
    uses += count;
  }

  /** Counts a result that had to be computed. */
  void ran() {
    if (++runs == RUNS_PER_REVIEW) {
      if (end == Long.MAX_VALUE && 2L * runs > uses) {
        end = reads.epoch() + 1;
        reads.endEpoch();
      }
      uses = 0;
      runs = 0;
    }
  }
}
