package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.JobDriver;
import fathom.coordinator.JobEvent;
import fathom.coordinator.RunStatus;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import fathom.model.toy.FairGraphs;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.transport.Endpoint;
import fathom.worker.Worker;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.exchange.NoExchange;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A worker joins three, another leaves, and a third is killed and replaced. The workers have
 * threads and sockets, and with little memory RocksDB and spill files too.
 */
@Timeout(300)
class MovedShardsTest {
  private static final int SIZE = 30_000;

  /** The coordinator's clock goes by the reports, so that no change depends on the machine. */
  private static final long NANOS_PER_REPORT = 500_000_000;

  @TempDir Path dir;

  private final AtomicLong reports = new AtomicLong();
  private int changes;
  private long changedAt;
  private long checkpointStates;

  @ParameterizedTest
  @CsvSource({"16, 1", "16, 128", "1000000, 1"})
  void onlyTheShardsThatChangeHandsAreRead(long wideStates, long heapMegabytes) throws Exception {
    var graph =
        new Graph(
            new int[] {1},
            n -> new int[] {3 * n % SIZE, (3 * n + 1) % SIZE, (5 * n + 2) % SIZE, n / 2});

    Result result = search(graph, policy().withWideStates(wideStates), heapMegabytes << 20);

    new SearchOracle(graph, Job.UNBOUNDED).assertAgrees(result);
    assertMoves(result);
  }

  @Test
  void theEdgesOfALivenessCheckStayWhereTheyAre() throws Exception {
    Graph graph = new FairGraphs(new Random(3)).next(SIZE / 8);

    Result result =
        search(graph, policy().with(new RunPolicy.CycleChecks(Long.MAX_VALUE, false)), 2 << 20);

    CycleOracle.assertAgrees(graph, Job.UNBOUNDED, result);
    assertMoves(result);
  }

  @Test
  void aRestoreEndsWithItsEpochAndTheNextGoesOnFromItsLastShard() throws Exception {
    var graph = new Graph(new int[] {1}, n -> new int[] {2 * n, 2 * n + 1});
    Job job = ToyCluster.job("", 10);
    var alone = new RunPolicy(Duration.ofDays(1), null, 1, RunPolicy.Use.RESUME);
    long states = ToyCluster.search(graph, job, alone, 128 << 20, dir).distinct();
    var reader = new AtomicReference<Worker>();
    Store store =
        new ForwardingStore(dir.resolve("checkpoints")) {
          @Override
          public InputStream read(String name, long offset, long length) throws IOException {
            if (name.startsWith(CheckpointLocation.DATA)) {
              reader.get().supersede(2);
            }
            return super.read(name, offset, length);
          }
        };
    var journal = new Journal(store, job, () -> "test");
    journal.open();
    journal.nextEpoch(1);
    CheckpointLocation site = journal.claim();
    Sections sections = journal.latest().sections();
    ShardMap shards = ShardMap.even(job.shards(), List.of("local:0"));
    var options = ToyCluster.options(1, 128 << 20, dir);

    try (var worker = new Worker(options, new NoExchange(), (it, out) -> graph, at -> store)) {
      reader.set(worker);
      worker.handle(new Command.Load(1, job, shards, 0, false));
      assertThat(worker.handle(new Command.Restore(1, site, 10, sections)))
          .isInstanceOf(Report.Failed.class);
      worker.handle(new Command.Load(2, job, shards, 0, false));
      var restored = (Report.Restored) worker.handle(new Command.Restore(2, site, 10, sections));

      assertThat(restored.distinct()).isEqualTo(states);
      assertThat(restored.keptStates()).isBetween(1L, states / 4);
    }
  }

  private static void assertMoves(Result result) {
    List<Recovery.Moved> moves = result.recoveries().stream().map(Recovery::moved).toList();

    assertThat(moves).hasSize(3);
    assertThat(moves.subList(0, 2))
        .allSatisfy(
            moved -> assertThat(100 * moved.states() / moved.ofStates()).isBetween(22L, 28L));
    // Of the 16 shards, the dead worker had five or six.
    assertThat(100 * moves.get(2).states() / moves.get(2).ofStates()).isBetween(28L, 41L);
    // The joiner reads all the blocks of candidates, which here can be most of the bytes.
    assertThat(moves.get(0).bytes()).isLessThan(moves.get(0).ofBytes() * 9 / 10);
  }

  private static RunPolicy policy() {
    return new RunPolicy(Duration.ofDays(1), null, 3, RunPolicy.Use.RESUME, Duration.ZERO);
  }

  private Result search(Graph graph, RunPolicy policy, long heapBytes) throws Exception {
    graph.statesPerReset = 50;
    var cluster = new ToyCluster(graph, ToyCluster.options(2, heapBytes, dir));
    Result result;
    try (Store store = Stores.at(dir.resolve("checkpoints").toString())) {
      IntStream.range(0, 3).forEach(worker -> join(cluster));
      Job job = ToyCluster.job("", Job.UNBOUNDED);
      var driver =
          new JobDriver(job, policy, store, cluster, 1, () -> reports.get() * NANOS_PER_REPORT);
      result = driver.complete(status -> change(cluster, driver.status()));
    } finally {
      cluster.close();
    }
    try (Stream<Path> left = Files.walk(dir)) {
      assertThat(left.filter(Files::isRegularFile)).isEmpty();
    }
    return result;
  }

  /** Makes the next change, some rounds after the job has recovered from the last. */
  private void change(ToyCluster cluster, RunStatus status) {
    reports.incrementAndGet();
    if (status.phase() == RunStatus.Phase.LOADING || status.soFar().recoveries().size() < changes) {
      changedAt = reports.get();
      checkpointStates = status.progress().distinct();
      return;
    }
    // The death must undo a level at least.
    long leastStates = changes == 2 ? checkpointStates : SIZE / 20;
    if (status.progress().distinct() > leastStates
        && reports.get() > changedAt + 20
        && changes < 3) {
      switch (changes++) {
        case 0 -> join(cluster);
        case 1 -> cluster.post(new JobEvent.Leaving("1"));
        default -> {
          cluster.kill(0);
          join(cluster);
        }
      }
    }
  }

  private static void join(ToyCluster cluster) {
    cluster.join(NettyExchange.listen(Endpoint.loopback()));
  }
}
