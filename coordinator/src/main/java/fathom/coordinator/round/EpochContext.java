package fathom.coordinator.round;

import fathom.protocol.Job;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.control.ShardMap;
import org.jspecify.annotations.Nullable;

/**
 * What an epoch gives its {@link Exploration}.
 *
 * @param start the checkpoint to resume from; null to begin at the initial states
 */
public record EpochContext(
    Job job,
    long epoch,
    ShardMap shards,
    RunPolicy policy,
    @Nullable Checkpoint start,
    SearchCounts counts,
    Barrier barrier) {
  public int workers() {
    return shards.workers();
  }

  public long sliceMillis() {
    return policy.slice().toMillis();
  }
}
