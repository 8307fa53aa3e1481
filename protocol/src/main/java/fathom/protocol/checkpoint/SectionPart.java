package fathom.protocol.checkpoint;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The least that a worker restores. Its section says what the extents hold.
 *
 * @param firstShard with {@code lastShard}, the range of the shards that it has states of; {@link
 *     #ANY} if it may go to any one worker, and then a {@code lastShard} that is not {@code ANY}
 *     says which
 * @param shards which shards of that range, in order; null if it may be all
 * @param digest of its visited states; null in other sections, and in older checkpoints
 */
public record SectionPart(
    int firstShard,
    int lastShard,
    long states,
    List<Extent> extents,
    @Nullable List<Integer> shards,
    @Nullable Long digest) {
  /** The shard of a part that belongs to none. */
  public static final int ANY = -1;

  /** Some readers of JSON make an empty list of one that an older checkpoint lacks. */
  public SectionPart {
    shards = shards == null || shards.isEmpty() ? null : shards;
  }

  public SectionPart(int firstShard, int lastShard, long states, List<Extent> extents) {
    this(firstShard, lastShard, states, extents, null, null);
  }

  /** Makes a part for the owners of some shards, which are in order. */
  public static SectionPart ofShards(List<Integer> shards, long states, List<Extent> extents) {
    return new SectionPart(
        shards.get(0), shards.get(shards.size() - 1), states, extents, shards, null);
  }

  /** Makes a part of one shard's visited states. */
  public static SectionPart ofRun(int shard, long states, Extent extent, long digest) {
    return new SectionPart(shard, shard, states, List.of(extent), null, digest);
  }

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

  /** The extent with its content, which stays the same from one checkpoint to the next. */
  public Extent firstExtent() {
    return extents.get(0);
  }

  public long bytes() {
    return extents.stream().mapToLong(Extent::bytes).sum();
  }
}
