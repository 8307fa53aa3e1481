package fathom.coordinator;

import fathom.coordinator.round.SearchCounts;

/**
 * How many workers a search can use. Each level costs round trips between them, so a deep space of
 * narrow levels is far quicker on one, which then goes through many levels in each round.
 */
final class Parallelism {
  /** So many levels in a row must be narrow before a checkpoint and a new epoch are worth it. */
  private static final int NARROW_LEVELS = 4096;

  private static final long NARROW_STATES = 16;

  /** Far above a narrow level, so that the job does not move back and forth. */
  private static final long WIDE_STATES = 1024;

  /** One worker is given no more than fits the smallest disk, and is restored in seconds. */
  private static final long MOST_STATES = 1 << 24;

  private int depth;
  private int narrowLevels;
  private boolean isSerial;

  /** Takes the levels that have been added since the last call. */
  void observe(SearchCounts counts) {
    for (depth = Math.min(depth, counts.depth()); depth < counts.depth(); depth++) {
      long states = counts.level(counts.depth() - 1 - depth);
      narrowLevels = states <= NARROW_STATES ? narrowLevels + 1 : 0;
      isSerial = narrowLevels >= NARROW_LEVELS || (isSerial && states < WIDE_STATES);
    }
    isSerial &= counts.distinct() <= MOST_STATES;
  }

  /** Returns how many of the available workers the search should run on. */
  int limit(int available) {
    return isSerial ? Math.min(1, available) : available;
  }
}
