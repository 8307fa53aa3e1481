package fathom.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.JobEvent;
import fathom.coordinator.round.RunPolicy;
import fathom.model.toy.FairGraphs;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.runner.engine.CycleOracle;
import fathom.runner.engine.KeepGoingOracle;
import fathom.runner.engine.ToyCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One job on the real coordinator and worker logic, in a world that a seed decides: its graph, its
 * machines, every delay and every fault. It must end as a plain search of that graph does.
 */
final class FaultSimulation {
  private static final long GIVE_UP_MILLIS = 3_600_000;

  final SimClock clock;
  final Graph graph;
  final SortedMap<String, byte[]> files = new TreeMap<>();
  final Map<String, SimWorker> workers = new LinkedHashMap<>();

  /** What happened, in order. */
  final List<String> story = new ArrayList<>();

  private final Random random;
  private final List<SimCoordinator> leaders = new ArrayList<>();
  private final RunPolicy policy;
  private final int shards;
  private Job job;
  private Result result;
  private boolean keepsGoing;
  private int faultsLeft;
  private long storeDownUntilMillis;

  /** The content of each damaged file as it was, which an operator puts back when asked to. */
  private final Map<String, byte[]> backups = new TreeMap<>();

  FaultSimulation(long seed, boolean hasLiveness) {
    this(seed, hasLiveness, false);
  }

  /** A deep graph has a hundred levels or more, each of a few states. */
  FaultSimulation(long seed, boolean hasLiveness, boolean isDeep) {
    clock = new SimClock(seed);
    random = clock.random;
    graph = hasLiveness ? fairGraph() : isDeep ? deepGraph() : randomGraph();
    shards = 1 << (1 + random.nextInt(3));
    faultsLeft = random.nextInt(12);
    Duration every = Duration.ofMillis((20 + random.nextInt(500)) * (isDeep ? 20 : 1));
    var plain =
        new RunPolicy(every, null, 1 + random.nextInt(3), RunPolicy.Use.RECORD, Duration.ZERO);
    policy =
        hasLiveness
            ? plain.with(new RunPolicy.CycleChecks(1 + random.nextInt(400), clock.oneIn(4)))
            : plain.withWideStates((isDeep ? 16 : 1) + random.nextInt(16));
  }

  private Graph fairGraph() {
    int size = 50 + random.nextInt(300);
    Graph made = new FairGraphs(random).next(size);
    made.statesPerReset = 2 + random.nextInt(6);
    made.scatterFaults(random, clock.oneIn(8) ? 1 : 0, size);
    return made;
  }

  private Graph deepGraph() {
    int size = 200 + random.nextInt(100);
    int[][] rows = new int[size][];
    for (int state = 0; state < size; state++) {
      int other = random.nextBoolean() ? state + 2 : random.nextInt(state + 1);
      rows[state] = new int[] {(state + 1) % size, other % size};
    }
    var made = new Graph(new int[] {0}, s -> rows[s]);
    made.scatterFaults(random, random.nextInt(2), size);
    return made;
  }

  /** Steps lead a little way ahead, or far back to a state that was seen long ago. */
  private Graph randomGraph() {
    int size = 100 + random.nextInt(300);
    int reach = 15 + random.nextInt(50);
    int[][] rows = new int[size][];
    for (int state = 0; state < size; state++) {
      rows[state] =
          random.ints(2 + random.nextInt(3), state / 2, Math.min(size, state + reach)).toArray();
    }
    var made = new Graph(random.ints(1 + random.nextInt(3), 0, reach).toArray(), s -> rows[s]);
    made.statesPerReset = 2 + random.nextInt(6);
    made.scatterFaults(random, clock.oneIn(3) ? 1 + random.nextInt(3) : 0, size);
    return made;
  }

  /** Replaces the graph's faults with many violations, and has the job go on past them. */
  FaultSimulation keepingGoing() {
    keepsGoing = true;
    List.of(graph.inState, graph.onStep, graph.onExpansion).forEach(Map::clear);
    graph.scatterViolations(random, random.nextInt(8), 100);
    return this;
  }

  /** Runs the job, sometimes to a bound first and then deeper, and returns its checked result. */
  Result run() {
    for (int i = 0; i < policy.minWorkers(); i++) {
      addWorker();
    }
    if (!clock.oneIn(4) || runTo(2 + random.nextInt(6)).verdict().equals(Verdict.BOUNDED)) {
      runTo(Job.UNBOUNDED);
    }
    return result;
  }

  private Result runTo(int maxDepth) {
    leaders.forEach(leader -> leader.isDead = true);
    job = keepsGoing ? ToyCluster.keepingGoing(maxDepth, null) : ToyCluster.job("", maxDepth);
    job = job.withShards(shards);
    result = null;
    supervise(job);
    clock.runUntil(this::isOver);
    assertThat(result).as("a result in time").isNotNull();
    return result;
  }

  boolean isOver() {
    return result != null || clock.millis() > GIVE_UP_MILLIS;
  }

  /** Keeps a coordinator and enough workers running, as an operator would. */
  private void supervise(Job supervised) {
    if (job == supervised) {
      if (members().size() < policy.minWorkers() && clock.oneIn(6)) {
        addWorker();
      }
      if (leaders.stream().allMatch(leader -> leader.isDead)) {
        startLeader();
      }
      clock.after(random.nextInt(2000), () -> supervise(supervised));
    }
  }

  void startLeader() {
    var leader = new SimCoordinator("coordinator " + (leaders.size() + 1), job, policy, this);
    leaders.add(leader);
    members().forEach(worker -> leader.post(new JobEvent.Joined(worker.name, worker.address())));
  }

  private void addWorker() {
    var worker = new SimWorker("worker " + (workers.size() + 1), this);
    workers.put(worker.name, worker);
    tell(new JobEvent.Joined(worker.name, worker.address()));
  }

  private List<SimWorker> members() {
    return workers.values().stream().filter(worker -> !worker.isGivenUp).toList();
  }

  private void tell(JobEvent event) {
    List.copyOf(leaders).forEach(leader -> leader.post(event));
  }

  /** Takes a coordinator's result. Every verdict must be right, even one of a stale coordinator. */
  void ended(Result reached) {
    note("verdict " + reached.verdict().name());
    for (Recovery recovery : reached.recoveries()) {
      assertThat(recovery.cause())
          .doesNotContain(
              "internal error",
              "came to sender",
              "do not add up",
              "never deduplicated",
              "do not fit",
              "came at depth");
      assertThat(recovery.cause()).doesNotContain("damaged");
    }
    String problem = reached.problem() == null ? "" : reached.problem().message();
    if (problem.contains("damaged") || problem.contains("missing") || problem.contains("add up")) {
      assertThat(reached.verdict()).isEqualTo(Verdict.STOPPED);
      String named = backups.keySet().stream().filter(problem::contains).findAny().orElse(null);
      assertThat(named).as(problem).isNotNull();
      files.replace(named, backups.get(named));
    }
    if (reached.verdict().equals(Verdict.FAILED)) {
      assertThat(reached.problem().message()).containsAnyOf("has taken over", "is gone");
    } else if (!reached.verdict().equals(Verdict.STOPPED)) {
      if (keepsGoing) {
        new KeepGoingOracle(graph, job.maxDepth()).assertAgrees(reached);
      } else {
        CycleOracle.assertAgrees(graph, job.maxDepth(), reached);
      }
      result = reached;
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
  void mayMisbehave() {
    List<SimWorker> members = members();
    if (members.isEmpty() || !spendsFault(30)) {
      return;
    }
    SimWorker worker = members.get(random.nextInt(members.size()));
    SimCoordinator leader = leaders.get(leaders.size() - 1);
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
      case COORDINATOR_CRASH -> leader.isDead = true;
      case COORDINATOR_STALL -> leader.stall();
      case STOP -> leader.post(new JobEvent.Stop());
      case FLIPPED_BIT -> {
        damage();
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

  private void damage() {
    if (!files.isEmpty()) {
      String name = List.copyOf(files.keySet()).get(random.nextInt(files.size()));
      backups.putIfAbsent(name, files.get(name));
      byte[] content = files.get(name).clone();
      // An entry's length may vary between JVMs, and must not steer the generator.
      content[(int) (random.nextDouble() * content.length)] ^= (byte) (1 << random.nextInt(8));
      files.put(name, content);
    }
  }
}
