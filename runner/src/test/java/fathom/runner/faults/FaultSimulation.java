package fathom.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.JobEvent;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Jobs on the real coordinator and worker logic, in a world that a seed decides: their graphs, the
 * machines, every delay and every fault.
 *
 * <p>A job that is alone has every worker, and a coordinator that stalls is replaced while it still
 * reaches them. Several jobs share the workers through a {@link SimScheduler}, whose crash restarts
 * every worker, as in a standing cluster.
 */
final class FaultSimulation {
  private static final long GIVE_UP_MILLIS = 3_600_000;

  final SimClock clock;
  final List<SimJob> jobs = new ArrayList<>();
  final Map<String, SimWorker> workers = new LinkedHashMap<>();

  /** What happened, in order. */
  final List<String> story = new ArrayList<>();

  /** The job that each epoch was loaded for. */
  final Map<Long, SimJob> epochs = new HashMap<>();

  private final Random random;
  private final List<SimCoordinator> leaders = new ArrayList<>();
  private final int leastWorkers;

  /** Null for a job that is alone. */
  private SimScheduler scheduler;

  private int faultsLeft;
  private long storeDownUntilMillis;

  FaultSimulation(long seed, boolean hasLiveness) {
    this(seed, hasLiveness, false);
  }

  /** Makes a world of one job. */
  FaultSimulation(long seed, boolean hasLiveness, boolean isDeep) {
    clock = new SimClock(seed);
    random = clock.random;
    jobs.add(new SimJob("the job", clock, hasLiveness, isDeep));
    leastWorkers = jobs.get(0).policy.minWorkers();
    faultsLeft = random.nextInt(12);
  }

  /** Makes a world of two to four jobs. */
  FaultSimulation(long seed) {
    clock = new SimClock(seed);
    random = clock.random;
    for (int count = 2 + random.nextInt(3); jobs.size() < count; ) {
      jobs.add(new SimJob("job " + (jobs.size() + 1), clock, clock.oneIn(5), false));
    }
    jobs.forEach(SimJob::share);
    int asked = jobs.stream().mapToInt(job -> job.policy.minWorkers()).max().orElseThrow();
    leastWorkers = asked + random.nextInt(3);
    faultsLeft = random.nextInt(12);
    scheduler = new SimScheduler(this);
  }

  FaultSimulation keepingGoing() {
    jobs.get(0).keepGoing();
    return this;
  }

  /**
   * Runs the jobs, and returns the first one's checked result. One that is alone sometimes runs to
   * a bound first, and then deeper.
   */
  Result run() {
    for (int i = 0; i < leastWorkers; i++) {
      addWorker();
    }
    if (scheduler != null
        || !clock.oneIn(4)
        || runTo(2 + random.nextInt(6)).verdict().equals(Verdict.BOUNDED)) {
      runTo(Job.UNBOUNDED);
    }
    workers.values().forEach(SimWorker::shutDown);
    return jobs.get(0).result;
  }

  private Result runTo(int maxDepth) {
    leaders.forEach(leader -> leader.isDead = true);
    jobs.forEach(job -> job.aimAt(maxDepth));
    supervise(jobs.get(0).job);
    clock.runUntil(this::isOver);
    jobs.forEach(job -> assertThat(job.result).as("a result of %s in time", job.id).isNotNull());
    return jobs.get(0).result;
  }

  boolean isOver() {
    for (SimJob job : jobs) {
      if (job.result == null) {
        return clock.millis() > GIVE_UP_MILLIS;
      }
    }
    return true;
  }

  SimJob job(String id) {
    return jobs.size() == 1
        ? jobs.get(0)
        : jobs.stream().filter(job -> job.id.equals(id)).findAny().orElseThrow();
  }

  SimJob jobOf(Job loaded) {
    return job(loaded.sources().modules().get(loaded.sources().root()));
  }

  /** Keeps a coordinator and enough workers running, as an operator would. */
  private void supervise(Job supervised) {
    if (jobs.get(0).job == supervised) {
      if (members().stream().filter(it -> !it.isSide).count() < leastWorkers && clock.oneIn(6)) {
        addWorker();
      }
      if (leaders.stream().allMatch(leader -> leader.isDead)) {
        replaceLeader();
      }
      clock.after(random.nextInt(2000), () -> supervise(supervised));
    }
  }

  /** Starts another coordinator for a job that is alone. */
  void replaceLeader() {
    if (scheduler == null) {
      SimCoordinator leader = startLeader(jobs.get(0), null);
      members().forEach(worker -> leader.post(new JobEvent.Joined(worker.name, worker.address())));
    }
  }

  SimCoordinator startLeader(SimJob job, SimScheduler through) {
    var leader = new SimCoordinator("coordinator " + (leaders.size() + 1), job, through, this);
    leaders.add(leader);
    return leader;
  }

  private void addWorker() {
    boolean hasSide = scheduler != null && !clock.oneIn(3);
    add("worker", hasSide ? "host " + workers.size() : null, false);
  }

  private void add(String kind, String sideKey, boolean isSide) {
    var worker = new SimWorker(kind + " " + (workers.size() + 1), this);
    worker.sideKey = sideKey;
    worker.isSide = isSide;
    workers.put(worker.name, worker);
    tell(new JobEvent.Joined(worker.name, worker.address()));
  }

  void openSide(SimWorker parent) {
    clock.after(random.nextInt(500), () -> add("side", parent.sideKey, true));
  }

  /** A dismissed worker joins again under a new name. Until it notices, it goes on with its job. */
  void restart(SimWorker worker) {
    boolean comesBack = !worker.isGivenUp && !worker.isSide;
    worker.isGivenUp = true;
    clock.after(
        random.nextInt(2000),
        () -> {
          worker.isDead = true;
          if (comesBack) {
            add("worker", worker.sideKey, false);
          }
        });
  }

  private List<SimWorker> members() {
    return workers.values().stream().filter(worker -> !worker.isGivenUp).toList();
  }

  private void tell(JobEvent event) {
    if (scheduler != null) {
      scheduler.post(event);
    } else {
      List.copyOf(leaders).forEach(leader -> leader.post(event));
    }
  }

  void note(String event) {
    story.add(clock.millis() + " " + event);
  }

  boolean spendsFault(int oneInHowMany) {
    boolean strikes = faultsLeft > 0 && clock.oneIn(oneInHowMany);
    faultsLeft -= strikes ? 1 : 0;
    return strikes;
  }

  void mayFailStore() throws IOException {
    if (spendsFault(600)) {
      note("the store is down");
      storeDownUntilMillis = clock.millis() + 1 + random.nextInt(2000);
    }
    if (clock.millis() < storeDownUntilMillis) {
      throw new IOException("it is down");
    }
  }

  /** Is called after each report, so that faults fall where work is going on. */
  void mayMisbehave(SimCoordinator reported) {
    List<SimWorker> members = members();
    if (members.isEmpty() || !spendsFault(30)) {
      return;
    }
    SimWorker worker = members.get(random.nextInt(members.size()));
    SimCoordinator leader = scheduler != null ? reported : leaders.get(leaders.size() - 1);
    long untilMillis = clock.millis() + random.nextInt(3000);
    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
    note(fault + " near " + worker.name);
    switch (fault) {
      case WORKER_CRASH -> crash(worker);
      case ALL_WORKERS_CRASH -> members.forEach(this::crash);
      case WORKER_STALL -> {
        worker.stalledUntilMillis = untilMillis;
        mayGiveUp(worker);
      }
      case PARTITION -> {
        worker.cutOffUntilMillis = untilMillis;
        mayGiveUp(worker);
      }
      case BROKEN_CONNECTION -> worker.losePeer();
      case JOIN -> addWorker();
      case LEAVE -> {
        worker.isGivenUp = true;
        tell(new JobEvent.Leaving(worker.name));
      }
      case COORDINATOR_CRASH -> crash(leader);
      case COORDINATOR_STALL -> leader.stall();
      case STOP -> leader.post(new JobEvent.Stop());
      case FLIPPED_BIT -> {
        leader.job.damage();
        worker.losePeer();
      }
    }
  }

  private enum Fault {
    WORKER_CRASH,
    ALL_WORKERS_CRASH,
    WORKER_STALL,
    PARTITION,
    BROKEN_CONNECTION,
    JOIN,
    LEAVE,
    COORDINATOR_CRASH,
    COORDINATOR_STALL,
    STOP,
    FLIPPED_BIT
  }

  private void crash(SimCoordinator leader) {
    leader.isDead = true;
    if (scheduler != null) {
      scheduler.isDead = true;
      scheduler.leaders().forEach(other -> other.isDead = true);
      members().forEach(this::restart);
      scheduler = new SimScheduler(this);
    }
  }

  private void crash(SimWorker worker) {
    worker.isDead = true;
    members().stream().filter(peer -> clock.oneIn(2)).forEach(peer -> clock.soon(peer::losePeer));
    giveUp(worker);
  }

  private void mayGiveUp(SimWorker worker) {
    if (!clock.oneIn(3)) {
      giveUp(worker);
    }
  }

  /** The coordinator hears of it a little later. A worker that only sleeps then wakes, unaware. */
  private void giveUp(SimWorker worker) {
    worker.isGivenUp = true;
    clock.after(
        random.nextInt(500),
        () -> {
          tell(new JobEvent.Lost(worker.name, worker.name + " is gone"));
          if (clock.oneIn(2)) {
            addWorker();
          }
        });
  }
}
