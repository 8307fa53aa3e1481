package fathom.coordinator.api;

import fathom.coordinator.sharing.Assignment;
import fathom.coordinator.sharing.JobDemand;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;
import java.util.List;

/**
 * How many workers a cluster's jobs could use, for an autoscaler. It does not depend on how many
 * there are, so following it does not feed back into it.
 */
final class WantedWorkers {
  /** A worker with less of a level would mostly wait at barriers. */
  private static final long STATES_PER_WORKER = 1000;

  private WantedWorkers() {}

  /** Large jobs add up. Small ones take turns, so they need only enough for each to start. */
  static int of(Assignment assignment, List<JobStatus> jobs) {
    int least = assignment.jobs().isEmpty() ? 0 : 1;
    for (Assignment.Waiting waiting : assignment.queue().values()) {
      least = Math.max(least, waiting.minWorkers());
    }
    int sum = 0;
    for (JobStatus job : jobs) {
      int most = assignment.largeJobs().getOrDefault(job.id(), 0);
      sum += (int) Math.min(most, usableBy(job.progress()));
    }
    return Math.max(least, sum);
  }

  /**
   * Nothing tells how long a job will take, but one that has run for long tends to. So its workers
   * double with its time, which also keeps the changes few: each costs a checkpoint.
   */
  private static long usableBy(ProgressSnapshot job) {
    long byTime = (long) (job.seconds() / JobDemand.LARGE_SECONDS);
    long byWidth = job.simulation() != null ? byTime : statesAtOnce(job) / STATES_PER_WORKER;
    return Long.highestOneBit(Math.max(1, Math.min(byTime, byWidth)));
  }

  private static long statesAtOnce(ProgressSnapshot job) {
    if (job.cycles() != null) {
      return job.cycles().states();
    }
    // The frontier runs out in every level, and a job that waits has no chart.
    return job.chart().isEmpty() ? job.frontier() : job.chart().get(job.chart().size() - 1);
  }
}
