package fathom.protocol.control;

import java.util.Arrays;
import java.util.List;

/**
 * Which worker owns each shard. A worker is known by its index in {@code addresses}.
 *
 * @param addresses each worker's state exchange as {@code host:port}; unused if there is only one
 * @param owners the worker of each shard; its length is {@code Job.shards}, and nobody writes to it
 */
public record ShardMap(List<String> addresses, int[] owners) {
  /** Gives each worker one range of shards. After a change of workers, they are scattered. */
  public static ShardMap even(int shards, List<String> addresses) {
    int[] owners = new int[shards];
    for (int shard = 0; shard < shards; shard++) {
      owners[shard] = (int) ((long) shard * addresses.size() / shards);
    }
    return new ShardMap(List.copyOf(addresses), owners);
  }

  public int workers() {
    return addresses.size();
  }

  public int shards() {
    return owners.length;
  }

  /** The shard of a state: the leading bits of its fingerprint, read as unsigned. */
  public int shardOf(long high) {
    return (int) (((high >>> 32) * owners.length) >>> 32);
  }

  /** The worker that owns the state with this fingerprint. */
  public int ownerOf(long high) {
    return owners[shardOf(high)];
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ShardMap map
        && addresses.equals(map.addresses)
        && Arrays.equals(owners, map.owners);
  }

  @Override
  public int hashCode() {
    return 31 * addresses.hashCode() + Arrays.hashCode(owners);
  }
}
