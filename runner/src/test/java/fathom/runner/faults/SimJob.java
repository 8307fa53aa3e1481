package fathom.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/** A job on a random graph, and its store. It must end as a plain search of that graph does. */
final class SimJob {
  /** It is also the text of the job's spec, and the location of its store. */
  final String id;

  final Graph graph;
  final RunPolicy policy;
  final SortedMap<String, byte[]> files = new TreeMap<>();
  Job job;
  Result result;

  // These matter only beside other jobs.
  String owner;
  int priority;
  int maxWorkers;
  long submittedMillis;
  boolean isLarge;

  private final SimClock clock;
  private final Random random;
  private final int shards;
  private boolean keepsGoing;

  /** The content of each damaged file as it was, which an operator puts back when asked to. */
  private final Map<String, byte[]> backups = new TreeMap<>();

  /** A deep graph has a hundred levels or more, each of a few states. */
  SimJob(String id, SimClock clock, boolean hasLiveness, boolean isDeep) {
    this.id = id;
    this.clock = clock;
    random = clock.random;
    graph = hasLiveness ? fairGraph() : isDeep ? deepGraph() : randomGraph();
    shards = 1 << (1 + random.nextInt(3));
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
  void keepGoing() {
    keepsGoing = true;
    List.of(graph.inState, graph.onStep, graph.onExpansion).forEach(Map::clear);
    graph.scatterViolations(random, random.nextInt(8), 100);
  }

  /** Picks who submits it to a shared cluster, when and how. */
  void share() {
    owner = "user " + random.nextInt(3);
    priority = clock.oneIn(4) ? 1 : 0;
    maxWorkers = policy.minWorkers() + random.nextInt(4);
    submittedMillis = random.nextInt(4000);
    isLarge = clock.oneIn(2);
  }

  void aimAt(int maxDepth) {
    job = keepsGoing ? ToyCluster.keepingGoing(maxDepth, null) : ToyCluster.job(id, maxDepth);
    job = job.withShards(shards);
    result = null;
  }

  /** Takes a coordinator's result. Every verdict must be right, even one of a stale coordinator. */
  void ended(Result reached) {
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
      assertThat(reached.problem().message())
          .containsAnyOf("has taken over", "is gone", "no barrier");
    } else if (!reached.verdict().equals(Verdict.STOPPED)) {
      if (keepsGoing) {
        new KeepGoingOracle(graph, job.maxDepth()).assertAgrees(reached);
      } else {
        CycleOracle.assertAgrees(graph, job.maxDepth(), reached);
      }
      result = reached;
    }
  }

  void damage() {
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
