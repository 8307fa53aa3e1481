package fathom.coordinator.sharing;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.sharing.PooledWorker.Stage;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a cluster's workers and its jobs, as a state machine: it is told what happens, and
 * {@link #actions} says what follows. A worker serves one job at a time. To a job, one that it is
 * given joins, and one that is taken from it leaves, which costs a checkpoint and loses no work.
 *
 * <p>A job is <em>small</em> until it has searched for {@link JobDemand#LARGE_SECONDS}, or has
 * outgrown a side process. A small job takes only workers that no job wants. If there are none, it
 * runs in a worker's <em>side process</em>, which has a slice of the memory, so that the jobs that
 * run already notice neither its start nor its end. {@link Shares} says what each job should have.
 *
 * <pre>
 * a job that     when                                        next
 * waits          it has a share, and workers are free        has workers
 *                it is small, and a side process is free     is on a side
 * is on a side   it is large, and its share is free or none  checkpoint, waits
 *                it needs more memory                        is large, waits
 *                all sides hang, and another job needs one   is large, waits
 * has workers    its share grows                             has more, as they become free
 *                its share shrinks                           checkpoint, has fewer or waits
 *                ... and it hangs                            loses them, as by a crash
 * </pre>
 */
public final class ClusterScheduler {
  /** How long a worker has to drop a job. One that is caught in the spec's code never does. */
  private static final long FINISH_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** How often it looks at its time limits. */
  private static final long PLAN_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A job that has lost so many side processes may be what kills them. */
  private static final int MOST_LOST_SIDES = 2;

  private final LongSupplier clockNanos;
  private final WorkerPool pool;
  private final QueueOrder order = new QueueOrder();
  private final Map<String, ScheduledJob> jobs = new LinkedHashMap<>();
  private final List<SchedulerAction> actions = new ArrayList<>();
  private Assignment assignment = Assignment.NONE;
  private boolean hasChanged;
  private long plannedNanos;

  public ClusterScheduler(LongSupplier clockNanos) {
    this.clockNanos = clockNanos;
    pool = new WorkerPool(clockNanos);
    plannedNanos = clockNanos.getAsLong();
  }

  /** Takes a job, unless it has it already. */
  public void add(JobDemand demand) {
    if (!jobs.containsKey(demand.id())) {
      jobs.put(demand.id(), new ScheduledJob(demand));
      hasChanged = true;
    }
  }

  /**
   * Forgets a job that has ended, or that no longer wants to start.
   *
   * @param hasFailed whether its workers cannot be trusted with another job
   */
  public void remove(String id, boolean hasFailed) {
    hasChanged |= jobs.remove(id) != null;
    for (PooledWorker worker : pool.where(it -> id.equals(it.job()))) {
      worker.isSpoiled |= hasFailed;
      worker.jobHasEnded();
    }
  }

  /** The ids of its jobs. */
  public Set<String> jobs() {
    return Set.copyOf(jobs.keySet());
  }

  /**
   * Takes a worker or a side process.
   *
   * @param sideKey what the two have in common; null for a worker that can have no side process
   */
  public void join(JobEvent.Joined joined, @Nullable String sideKey, boolean isSide) {
    pool.add(new PooledWorker(joined, sideKey, isSide));
    hasChanged = true;
  }

  /** Takes any other event of the cluster's transport. */
  public void accept(JobEvent event) {
    if (event instanceof JobEvent.Reported reported) {
      PooledWorker worker = pool.get(reported.worker());
      if (worker != null) {
        pass(worker, reported);
      }
    } else if (event instanceof JobEvent.Leaving leaving) {
      PooledWorker worker = pool.get(leaving.worker());
      if (worker != null) {
        worker.isRetiring = true;
        recall(worker);
        hasChanged = true;
      }
    } else if (event instanceof JobEvent.Lost lost) {
      PooledWorker worker = pool.get(lost.worker());
      if (worker != null) {
        lose(worker, lost.message());
      }
    }
  }

  private void pass(PooledWorker worker, JobEvent.Reported reported) {
    Report report = reported.report();
    worker.answered(report);
    hasChanged |= worker.stage() == Stage.RELEASED;
    ScheduledJob job = jobs.get(worker.job());
    if (job == null) {
      return;
    } else if (worker.isSide && worker.isInUse() && SideLimits.areMetIn(report)) {
      job.isLarge = true;
      dismiss(worker, "the job needs more than a side process has");
      return;
    }
    hasChanged |= job.learnFrom(report, clockNanos.getAsLong());
    tell(job, reported);
  }

  private void lose(PooledWorker worker, String message) {
    pool.remove(worker);
    hasChanged = true;
    ScheduledJob job = jobs.get(worker.job());
    if (job != null) {
      if (job.workers.remove(worker) && worker.isSide) {
        job.lostSides++;
        job.isLarge |= job.lostSides >= MOST_LOST_SIDES;
      }
      tell(job, new JobEvent.Lost(worker.name(), message));
    }
  }

  private void dismiss(PooledWorker worker, String why) {
    lose(worker, why);
    actions.add(new SchedulerAction.Dismiss(worker.name()));
  }

  /** Notes that a job's life cycle is about to get an event. */
  public void delivers(String id, JobEvent event) {
    if (event instanceof JobEvent.Leaving leaving) {
      PooledWorker worker = pool.get(leaving.worker());
      if (worker != null && id.equals(worker.job())) {
        worker.recallIsKnown();
      }
    }
  }

  /** Notes a job's command, and says whether to send it. Its worker may no longer be the job's. */
  public boolean permits(String id, AddressedCommand addressed) {
    PooledWorker worker = pool.get(addressed.worker());
    ScheduledJob job = jobs.get(id);
    if (worker == null || job == null || !id.equals(worker.job()) || !worker.isInUse()) {
      return false;
    }
    worker.sent(addressed.command(), clockNanos.getAsLong());
    if (addressed.command() instanceof Command.Load) {
      job.loads(clockNanos.getAsLong());
    } else if (!worker.isInUse()) {
      job.workers.remove(worker);
    }
    return true;
  }

  /** Notes whether the spec's code keeps a job from a barrier, and so from giving up a worker. */
  public void setHung(String id, boolean isHung) {
    ScheduledJob job = jobs.get(id);
    if (job != null) {
      job.setHung(isHung, clockNanos.getAsLong());
    }
  }

  /**
   * Notes that a job will not start with fewer than its {@code minWorkers}, though it counts as
   * large or has loaded once. Otherwise it would keep its share of a smaller cluster idle.
   */
  public void setYetToBegin(String id) {
    ScheduledJob job = jobs.get(id);
    if (job != null && job.hasBegun) {
      job.hasBegun = false;
      hasChanged = true;
    }
  }

  public boolean isLarge(String id) {
    ScheduledJob job = jobs.get(id);
    return job != null && job.isLarge;
  }

  /** Who had what when {@link #actions} was last called. */
  public Assignment assignment() {
    return assignment;
  }

  /** Returns what follows from all that it has been told since the last call, and from the time. */
  public List<SchedulerAction> actions() {
    if (clockNanos.getAsLong() - plannedNanos >= PLAN_NANOS) {
      hasChanged = true;
    }
    while (hasChanged) {
      hasChanged = false;
      plannedNanos = clockNanos.getAsLong();
      plan();
    }
    List<SchedulerAction> due = List.copyOf(actions);
    actions.clear();
    return due;
  }

  private void plan() {
    pool.where(it -> !it.isInUse()).forEach(this::reclaim);
    // One is kept ready, since a JVM takes longer to start than a small job to run.
    openSides(1);
    List<ScheduledJob> sorted = order.sort(jobs.values());
    int size = pool.size();
    var shares = new Shares(sorted, size, pool.hasSides());
    sorted.forEach(job -> shrink(job, shares.of(job)));
    sorted.forEach(job -> grow(job, shares.of(job)));
    fillSides(
        sorted.stream()
            .filter(job -> !job.isLarge && job.workers.isEmpty() && shares.isReady(job))
            .filter(job -> shares.of(job) == 0)
            .toList());
    // Even with no workers, a job can find its result, or the damage, in its store.
    sorted.stream()
        .filter(job -> size < job.demand.minWorkers())
        .findFirst()
        .ifPresent(this::start);
    sorted.forEach(job -> allot(job, size, shares.of(job)));
    assignment = describe(size, shares);
  }

  private void reclaim(PooledWorker worker) {
    if (worker.isBusyWithin(FINISH_NANOS, clockNanos.getAsLong()) && !worker.isSpoiled) {
      return;
    } else if (worker.isClean() && !worker.isRetiring) {
      worker.free();
    } else {
      dismiss(worker, "");
    }
  }

  /** Takes the newest workers, which a job is the least likely to be using. */
  private void shrink(ScheduledJob job, int share) {
    // A worker that is starting again will even the shares out, with no need to move another.
    boolean isSettled = !pool.expectsReplacements();
    List<PooledWorker> held = job.held();
    int kept = isSettled ? share : job.maxWorkers();
    held.stream().skip(kept).forEach(this::recall);
    if (job.isOnSide() && job.isLarge && (share == 0 ? isSettled : canGrant(share))) {
      recall(job.workers.get(0));
    }
    if (job.hasHungTooLong(clockNanos.getAsLong())) {
      List.copyOf(job.workers).stream()
          .filter(worker -> worker.isRecalled() && !worker.isRetiring)
          .forEach(worker -> evict(job, worker));
    }
  }

  private void recall(PooledWorker worker) {
    ScheduledJob job = jobs.get(worker.job());
    if (job != null && worker.stage() == Stage.HELD) {
      worker.recall();
      tell(job, new JobEvent.Leaving(worker.name()));
    }
  }

  /** The job counts as large from now on, so that a long evaluation gets a worker to end on. */
  private void evict(ScheduledJob job, PooledWorker worker) {
    job.isLarge = true;
    job.setHung(false, 0);
    dismiss(worker, "another job needed " + worker.name() + ", and this one reached no barrier");
  }

  /** A side process has no exchange, so a job never has one together with a worker. */
  private void grow(ScheduledJob job, int share) {
    int lacking = share - job.held().size();
    if (lacking > 0 && !job.isOnSide() && canGrant(lacking)) {
      pool.free(false).stream().limit(lacking).forEach(worker -> grant(job, worker));
    }
  }

  /** Workers that become free together are granted together, so that the job loads only once. */
  private boolean canGrant(int count) {
    int free = pool.free(false).size();
    return free >= count || (free > 0 && !pool.isReleasing());
  }

  private void fillSides(List<ScheduledJob> wanting) {
    Queue<ScheduledJob> waiting = new ArrayDeque<>(wanting);
    pool.free(true).stream().limit(waiting.size()).forEach(side -> grant(waiting.remove(), side));
    List<PooledWorker> sides = pool.sides();
    openSides(sides.size() - pool.free(true).size() + waiting.size() + 1);
    if (!waiting.isEmpty() && pool.expectedSides() == 0) {
      List<ScheduledJob> hung =
          jobs.values().stream().filter(job -> job.isOnSide() && job.isHung()).toList();
      if (!hung.isEmpty() && hung.size() >= sides.size()) {
        evict(hung.get(0), hung.get(0).workers.get(0));
      }
    }
  }

  private void openSides(int wanted) {
    pool.askForSides(wanted).forEach(name -> actions.add(new SchedulerAction.OpenSide(name)));
  }

  private void grant(ScheduledJob job, PooledWorker worker) {
    start(job);
    order.served(job);
    worker.grantTo(job.id());
    job.workers.add(worker);
    tell(job, worker.joined);
  }

  private void start(ScheduledJob job) {
    if (!job.isStarted) {
      job.isStarted = true;
      actions.add(new SchedulerAction.Start(job.id()));
    }
  }

  /** A job waits for its {@code minWorkers} to join the cluster, not for other jobs to end. */
  private void allot(ScheduledJob job, int size, int share) {
    int asked = job.demand.minWorkers();
    boolean isShort = size < asked && !job.isOnSide() && !job.isSerial;
    int wanted = isShort ? asked : job.isOnSide() ? 1 : Math.max(1, Math.min(asked, share));
    if (job.isStarted && wanted != job.allotted) {
      job.allotted = wanted;
      tell(job, new JobEvent.Allotted(wanted));
    }
  }

  private void tell(ScheduledJob job, JobEvent event) {
    actions.add(new SchedulerAction.Tell(job.id(), event));
  }

  private Assignment describe(int size, Shares shares) {
    Map<String, String> holders = new HashMap<>();
    Map<String, Integer> large = new HashMap<>();
    Map<String, Assignment.Waiting> queue = new HashMap<>();
    for (ScheduledJob job : order.sort(jobs.values())) {
      job.workers.forEach(worker -> holders.put(worker.name(), job.id()));
      if (job.isLarge) {
        large.put(job.id(), job.maxWorkers());
      }
      if (job.workers.isEmpty() || !shares.isReady(job)) {
        queue.put(job.id(), new Assignment.Waiting(queue.size() + 1, size, job.minWorkers()));
      }
    }
    return new Assignment(Map.copyOf(holders), Map.copyOf(queue), Map.copyOf(large));
  }
}
