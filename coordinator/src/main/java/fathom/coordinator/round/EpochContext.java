package fathom.coordinator.round;

import fathom.protocol.Job;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.ShardMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an epoch gives its {@link Exploration}.
 *
 * @param start the checkpoint to resume from; null to begin at the initial states
 * @param shares the parts of that checkpoint that each worker restores
 */
public record EpochContext(
    Job job,
    long epoch,
    ShardMap shards,
    RunPolicy policy,
    @Nullable Checkpoint start,
    List<Sections> shares,
    SearchCounts counts,
    Barrier barrier) {
  public int workers() {
    return shards.workers();
  }

  public long sliceMillis() {
    return policy.slice().toMillis();
  }
}
