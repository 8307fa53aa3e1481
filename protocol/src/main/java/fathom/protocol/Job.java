package fathom.protocol;

import fathom.model.Sources;

/**
 * One check. Every worker that loads it gets the same model.
 *
 * @param seed the source of every random choice in the spec
 * @param memoizes whether the model may reuse the results of actions and invariants
 * @param shards how many parts the space is cut into, by fingerprint prefix; a power of two
 * @param maxDepth the depth whose states are checked but not expanded, or {@link #UNBOUNDED}
 */
public record Job(Sources sources, long seed, boolean memoizes, int shards, int maxDepth) {
  /** The usual number of shards. */
  public static final int DEFAULT_SHARDS = 256;

  /** The {@code maxDepth} of a job that explores the whole space. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  public Job {
    if (shards < 1 || Integer.bitCount(shards) != 1) {
      throw new IllegalArgumentException("shards must be a power of two: " + shards);
    }
    if (maxDepth < 1) {
      throw new IllegalArgumentException("maxDepth must be at least 1: " + maxDepth);
    }
  }
}
