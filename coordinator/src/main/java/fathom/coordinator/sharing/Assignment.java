package fathom.coordinator.sharing;

import java.util.Map;

/**
 * Who has what at one moment.
 *
 * @param jobs the job that has each worker or side process, by the worker's name
 * @param queue each job that waits, by its id
 * @param largeJobs the most workers that each large job takes, by its id
 */
public record Assignment(
    Map<String, String> jobs, Map<String, Waiting> queue, Map<String, Integer> largeJobs) {
  public static final Assignment NONE = new Assignment(Map.of(), Map.of(), Map.of());

  /**
   * A job that waits for workers.
   *
   * @param place from 1
   * @param workers how many the cluster has
   * @param minWorkers how many it must have for this job
   */
  public record Waiting(int place, int workers, int minWorkers) {
    /** Whether there are enough workers, and other jobs have them. */
    public boolean isBehindOthers() {
      return workers >= minWorkers;
    }

    /** The reason, for the user. */
    public String note() {
      return isBehindOthers()
          ? "waiting for its turn, in place " + place + " of the queue"
          : "waiting for the cluster to have %s worker%s; it has %s"
              .formatted(minWorkers, minWorkers == 1 ? "" : "s", workers);
    }
  }
}
