package fathom.protocol.checkpoint;

import java.util.List;

/**
 * The least that a worker restores. Its section says what the extents hold.
 *
 * @param firstShard with {@code lastShard}, the shards whose owners need it; {@link #ANY} if it may
 *     go to any one worker, and then a {@code lastShard} that is not {@code ANY} says which
 */
public record SectionPart(int firstShard, int lastShard, long states, List<Extent> extents) {
  /** The shard of a part that belongs to none. */
  public static final int ANY = -1;

  /**
   * Makes a part for the worker whose index is this number's remainder by the number of workers.
   */
  public static SectionPart ofWorker(int number, long states, List<Extent> extents) {
    return new SectionPart(ANY, number, states, extents);
  }

  /** The number that {@link #ofWorker} was given; {@link #ANY} for any other part. */
  public int worker() {
    return firstShard == ANY ? lastShard : ANY;
  }
}
