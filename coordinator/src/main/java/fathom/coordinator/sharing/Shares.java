package fathom.coordinator.sharing;

import fathom.coordinator.sharing.Allocation.Claim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * How many whole workers each job should have. They are divided in three rounds, each from what the
 * one before has left:
 *
 * <ol>
 *   <li>Large jobs claim all that they can use, and small ones what they have. This is the only
 *       round that takes a worker from one job for another.
 *   <li>Small jobs that need workers get those that nobody has claimed.
 *   <li>The first job that waits for its {@code minWorkers} gets the rest, as they join. Its life
 *       cycle decides whether to start with fewer, as it does from a checkpoint.
 * </ol>
 */
final class Shares {
  private final List<ScheduledJob> jobs;
  private final int workers;
  private final boolean hasSides;
  private final Map<String, Integer> shares = new HashMap<>();

  /**
   * Works the shares out.
   *
   * @param jobs in the order in which they win a tie
   * @param workers how many whole ones the cluster has
   * @param hasSides whether a small job can run in a side process; if not, it claims its {@code
   *     minWorkers}
   */
  Shares(List<ScheduledJob> jobs, int workers, boolean hasSides) {
    this.jobs = jobs;
    this.workers = workers;
    this.hasSides = hasSides;
    int left = workers - add(Allocation.divide(workers, jobs.stream().map(this::claim).toList()));
    // A job may be slow to give a worker up, and a small one should not wait for that.
    left -= (int) jobs.stream().filter(job -> job.hasBegun).mapToLong(Shares::recalled).sum();
    left -= add(divide(left, job -> wantsSpareWorkers(job) ? job.maxWorkers() - of(job) : 0));
    ScheduledJob first = jobs.stream().filter(job -> !isReady(job)).findFirst().orElse(null);
    add(divide(left, job -> job == first ? job.maxWorkers() : 0));
  }

  int of(ScheduledJob job) {
    return shares.getOrDefault(job.id(), 0);
  }

  /** Whether the cluster has the workers that the job asks for before it starts. */
  boolean isReady(ScheduledJob job) {
    return job.hasBegun || workers >= job.minWorkers();
  }

  private Claim claim(ScheduledJob job) {
    int held = job.held().size();
    int priority = job.isSerial && held > 0 ? Integer.MAX_VALUE : job.demand.priority();
    if (!isReady(job)) {
      return new Claim(job.id(), job.owner(), priority, 0, 0);
    } else if (job.isLarge) {
      return new Claim(job.id(), job.owner(), priority, job.maxWorkers(), held);
    }
    int least = hasSides || job.isOnSide() ? 0 : job.demand.minWorkers();
    int most = Math.min(Math.max(least, held), job.maxWorkers());
    // It counts as having them, so that it wins a tie against a job that may run for a day.
    return new Claim(job.id(), job.owner(), priority, most, most);
  }

  /** A small job that runs is left as it is, since it may end before it could use more. */
  private boolean wantsSpareWorkers(ScheduledJob job) {
    return isReady(job)
        && !job.isLarge
        && !job.isOnSide()
        && (!job.hasBegun || job.held().size() < job.demand.minWorkers());
  }

  private Map<String, Integer> divide(int spare, ToIntFunction<ScheduledJob> most) {
    List<Claim> claims = new ArrayList<>();
    for (ScheduledJob job : jobs) {
      claims.add(new Claim(job.id(), job.owner(), job.demand.priority(), most.applyAsInt(job), 0));
    }
    return Allocation.divide(spare, claims);
  }

  private int add(Map<String, Integer> more) {
    more.forEach((job, count) -> shares.merge(job, count, Integer::sum));
    return more.values().stream().mapToInt(count -> count).sum();
  }

  private static long recalled(ScheduledJob job) {
    return job.workers.stream()
        .filter(it -> it.isRecalled() && !it.isSide && !it.isRetiring)
        .count();
  }
}
