package fathom.protocol.checkpoint;

import java.util.List;

/**
 * The least that a worker restores. Its section says what the extents hold.
 *
 * @param firstShard with {@code lastShard}, the shards whose owners need it; {@link #ANY} if it may
 *     go to any one worker
 */
public record Part(int firstShard, int lastShard, long states, List<Extent> extents) {
  /** The shard of a part that belongs to none. */
  public static final int ANY = -1;
}
