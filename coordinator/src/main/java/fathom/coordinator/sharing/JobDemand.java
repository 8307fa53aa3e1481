package fathom.coordinator.sharing;

/**
 * What a job asks of a cluster.
 *
 * @param sequence orders the jobs by their submission
 * @param minWorkers how many the cluster must have before the job starts
 * @param isLarge whether it is known to need whole workers
 */
public record JobDemand(
    String id,
    String owner,
    int priority,
    long sequence,
    int minWorkers,
    int maxWorkers,
    boolean isLarge) {
  /** A job that has searched for this long is large. */
  public static final int LARGE_SECONDS = 10;
}
