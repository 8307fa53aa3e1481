package fathom.worker.candidates;

import fathom.protocol.control.ShardMap;
import fathom.worker.records.FingerprintBuckets;
import fathom.worker.resource.WorkerFault;
import java.util.Arrays;

/** The shards that one worker owns, indexed from zero so that its tables need no gaps. */
public final class OwnedShards {
  private final ShardMap map;
  private final int[] numbers;
  private final int[] indexes;

  public OwnedShards(ShardMap map, int worker) {
    this.map = map;
    indexes = new int[map.shards()];
    int[] owned = new int[map.shards()];
    int count = 0;
    for (int shard = 0; shard < indexes.length; shard++) {
      indexes[shard] = map.owners()[shard] == worker ? count : -1;
      if (indexes[shard] >= 0) {
        owned[count++] = shard;
      }
    }
    numbers = Arrays.copyOf(owned, count);
  }

  /** The number that each index has in the job. */
  public int[] numbers() {
    return numbers;
  }

  /** The index of the shard with a number; negative if it is another worker's. */
  public int indexOfShard(int number) {
    return indexes[number];
  }

  public boolean holds(long high) {
    return indexes[map.shardOf(high)] >= 0;
  }

  /** The index of a state's shard. */
  public int indexOf(long high) {
    int index = indexes[map.shardOf(high)];
    if (index < 0) {
      throw new WorkerFault("a state of shard " + map.shardOf(high) + " came to the wrong worker");
    }
    return index;
  }

  /** Cuts a shard's range of fingerprints into equal pieces. */
  public FingerprintBuckets cut(int index, int pieces) {
    int bits = Integer.numberOfTrailingZeros(map.shards());
    long first = bits == 0 ? Long.MIN_VALUE : (long) numbers[index] << (Long.SIZE - bits);
    return new FingerprintBuckets(first, first + (-1L >>> bits), pieces);
  }
}
