package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints of real workers, with threads, sockets, RocksDB and a real directory. */
class ResumeTest {
  private static final long AMPLE_BYTES = 128 << 20;
  private static final long TINY_BYTES = 1 << 20;
  private static final int SIZE = 200_000;

  @TempDir Path dir;

  /** Few wide levels, in which most states are reached several times. */
  private final Graph wide =
      new Graph(
          new int[] {1},
          n -> new int[] {3 * n % SIZE, (3 * n + 1) % SIZE, (5 * n + 2) % SIZE, n / 2});

  @ParameterizedTest
  @ValueSource(longs = {16, SIZE})
  void goesOnFromInsideLevelsOnAnyWorkersAndMemory(long wideStates) throws Exception {
    Result result;
    int legs = 0;
    do {
      var policy =
          new RunPolicy(
                  Duration.ofMillis(1),
                  Duration.ofMillis(1),
                  1 + legs % 3,
                  RunPolicy.Use.RESUME,
                  Duration.ofMillis(legs))
              .withWideStates(wideStates);
      result = search(wide, Job.UNBOUNDED, policy, legs % 2 == 0 ? TINY_BYTES : AMPLE_BYTES);
      legs++;
    } while (result.verdict().equals(Verdict.STOPPED));

    new SearchOracle(wide, Job.UNBOUNDED).assertAgrees(result);
    assertThat(result.recoveries()).hasSize(legs - 1).allMatch(recovery -> recovery.depth() > 0);
    assertThat(files()).isEmpty();
  }

  @Test
  void eachRunKeepsItsShareOfALevelOfCostlyStates() throws Exception {
    int width = 100_000;
    var isCostly = new AtomicBoolean(true);
    var expanded = new AtomicInteger();
    var costly =
        new Graph(
            new int[] {0},
            n -> {
              expanded.addAndGet(n > 0 ? 1 : 0);
              if (isCostly.get()) {
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
              }
              return IntStream.rangeClosed(1, n == 0 ? width : 0).toArray();
            });
    for (int leg = 0; leg < 5; leg++) {
      Duration brief = Duration.ofMillis(1);
      var policy = new RunPolicy(brief, brief, 1 + leg % 2, RunPolicy.Use.RESUME, brief);
      assertThat(search(costly, Job.UNBOUNDED, policy, AMPLE_BYTES).verdict())
          .isEqualTo(Verdict.STOPPED);
    }
    assertThat(expanded.get()).as("less than one block of states").isBetween(1, 4000);

    isCostly.set(false);
    var toTheEnd = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, 2, RunPolicy.Use.RESUME);
    Result result = search(costly, Job.UNBOUNDED, toTheEnd, AMPLE_BYTES);
    assertThat(result.levels()).containsExactly(1L, (long) width);
    // A graph asks twice for the successors of each state that it expands.
    assertThat(expanded).as("no state is lost or expanded again").hasValue(2 * width);
  }

  @Test
  void aRunThatBeginsAtTheLastLevelOutlastsItsTimeToFinishIt() throws Exception {
    var policy =
        new RunPolicy(Duration.ofMinutes(1), Duration.ZERO, 1, RunPolicy.Use.RESUME, Duration.ZERO);
    var fan =
        new Graph(new int[] {0}, n -> IntStream.rangeClosed(1, n == 0 ? 100_000 : 0).toArray());
    assertThat(search(fan, 2, everyBarrier(1), AMPLE_BYTES).verdict()).isEqualTo(Verdict.BOUNDED);
    assertThat(search(fan, 2, policy, AMPLE_BYTES).verdict()).isEqualTo(Verdict.BOUNDED);
  }

  @Test
  void aTraceLeadsThroughStatesFromBeforeTheCheckpoint() throws Exception {
    wide.inState.put(123_456, Outcome.INVARIANT);
    Result whole = search(wide, Job.UNBOUNDED, everyBarrier(1), AMPLE_BYTES);
    assertThat(search(wide, whole.depth() - 1, everyBarrier(2), TINY_BYTES).verdict())
        .isEqualTo(Verdict.BOUNDED);

    Result resumed = search(wide, Job.UNBOUNDED, everyBarrier(3), TINY_BYTES);

    new SearchOracle(wide, Job.UNBOUNDED).assertAgrees(resumed);
    assertThat(resumed.recoveries())
        .containsExactly(new Recovery(whole.depth() - 1, "the run was resumed"));
  }

  @Test
  void theStoreStaysNearTheSizeOfTheLiveData() throws Exception {
    int width = 500;
    var deep = new Graph(new int[] {0}, n -> new int[] {n + width, n < width ? n + 1 : n});
    Result result = search(deep, 400, everyBarrier(1), AMPLE_BYTES);

    long bytes = files().stream().mapToLong(file -> file.toFile().length()).sum();
    assertThat(bytes).isBetween(20 * result.distinct(), 4 * 20 * result.distinct());
    assertThat(dir.resolve("checkpoints/log").toFile().list()).hasSize(3);
  }

  private static RunPolicy everyBarrier(int workers) {
    return new RunPolicy(Duration.ZERO, null, workers, RunPolicy.Use.RESUME).withWideStates(16);
  }

  private Result search(Graph graph, int maxDepth, RunPolicy policy, long heapBytes)
      throws Exception {
    return ToyCluster.search(
        graph, ToyCluster.job("", maxDepth).withShards(4), policy, heapBytes, dir);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(dir)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
