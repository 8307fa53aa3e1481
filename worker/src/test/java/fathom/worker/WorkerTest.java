package fathom.worker;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.toy.Grid;
import fathom.model.toy.Toy;
import fathom.protocol.Usage;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.Witness;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole searches of toy models with known answers. */
class WorkerTest {
  static final long AMPLE_BYTES = 1L << 30;
  static final long TINY_BYTES = 256 << 10;

  @TempDir Path dir;

  private Worker.Options options(int threads, long heapBytes) {
    return new Worker.Options(dir, threads, heapBytes, 1 << 20, false);
  }

  @ParameterizedTest
  @CsvSource({"1,1,256", "1,4,1", "2,2,256", "5,1,4"})
  void countsAreExactOnAnyWorkersThreadsAndShards(int workers, int threads, int shards) {
    Grid grid = new Grid(5, 9);
    try (WorkerGroup group = new WorkerGroup(workers, options(threads, AMPLE_BYTES), grid)) {
      group.start(shards).explore();
      assertThat(group.levels).isEqualTo(grid.levels());
      assertThat(group.generated).isEqualTo(grid.generated());
      assertThat(dir).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @CsvSource({"2,false,262144,false", "2,false,262144,true", "1,true,2097152,false"})
  void tinyBudgetSpillsEverythingAndLosesNothing(
      int workers, boolean direct, long heapBytes, boolean retains) {
    Grid grid =
        new Grid(6, 8) {
          @Override
          public int stateBytes() {
            return 24;
          }
        };
    Worker.Options options = new Worker.Options(dir, 2, heapBytes, 1 << 20, direct);
    Set<String> extensions = ConcurrentHashMap.newKeySet();
    try (WorkerGroup group = new WorkerGroup(workers, options, grid)) {
      group.retains = retains;
      group.start(4);
      while (group.deduplicate()) {
        group.expand();
        Disk.files(dir).forEach(file -> extensions.add(Disk.extension(file)));
      }
      assertThat(group.levels).isEqualTo(grid.levels());
      assertThat(group.generated).isEqualTo(grid.generated());
      assertThat(extensions).contains("spool", "candidates", "sst").doesNotContain("so", "run");

      long[] path = group.pathTo(grid.high(0x070707070707L), group.levels.size());
      assertThat(grid.replay(path, Toy.broken()).steps()).hasSize(43);

      for (Report.Done done : group.finish()) {
        Usage usage = done.status().usage();
        assertThat(usage.diskBytes()).isZero();
        assertThat(usage.peakDiskBytes()).isGreaterThan(grid.states() * 15 / workers);
        assertThat(usage.wireBytes() > 0).isEqualTo(workers > 1);
      }
      assertThat(dir).isEmptyDirectory();
    }
  }

  @Test
  void everyStateIsCheckedOnceAtItsDepthThroughSlicesAndResets() {
    Map<Long, Integer> depths = new ConcurrentHashMap<>();
    Grid grid =
        new Grid(4, 10) {
          @Override
          public long tableStates() {
            return 100;
          }

          @Override
          public void checked(long state, int depth) {
            assertThat(depths.put(state, depth)).isNull();
          }
        };
    try (WorkerGroup group = new WorkerGroup(2, options(3, AMPLE_BYTES), grid)) {
      group.sliceMillis = 0;
      group.start(16).explore();
    }
    assertThat(depths).hasSize(10_000).containsEntry(0L, 1).containsEntry(0x01020304L, 11);
  }

  @Test
  void initialStatesOutliveAFullExplorer() {
    Toy many =
        new Toy() {
          @Override
          public void initial(LongConsumer out) {
            LongStream.range(0, 30_000).map(i -> i % 20_000).forEach(out);
          }

          @Override
          public void next(long state, LongConsumer out) {}

          @Override
          public long tableStates() {
            return 777;
          }
        };
    try (WorkerGroup group = new WorkerGroup(2, options(1, AMPLE_BYTES), many)) {
      assertThat(group.start(8).explore().levels).containsExactly(20_000L);
      assertThat(group.generated).isEqualTo(30_000);
    }
  }

  @ParameterizedTest
  @CsvSource({"1073741824,true", "1073741824,false", "262144,true", "262144,false"})
  void onlyAWholeFingerprintCountsAsSeen(long heapBytes, boolean sharesHigh) {
    // Ten states, of ten levels, share one part. The initial state's fingerprint is all zeros.
    Grid grid =
        new Grid(4, 10) {
          @Override
          public long high(long state) {
            return mix(sharesHigh ? state >>> 8 : state);
          }

          @Override
          public int low(long state) {
            return sharesHigh ? (int) (state & 0xFF) << 24 : 0;
          }
        };
    try (WorkerGroup group = new WorkerGroup(1, options(2, heapBytes), grid)) {
      assertThat(group.start(2).explore().levels).isEqualTo(grid.levels());
    }
  }

  @ParameterizedTest
  @CsvSource({"1,1073741824,false", "3,1073741824,false", "3,1073741824,true", "1,262144,false"})
  void theCandidateOfLeastRankStandsForItsFingerprint(
      int workers, long heapBytes, boolean retains) {
    Set<Long> kept = ConcurrentHashMap.newKeySet();
    Toy reduced = new Classes(kept);
    try (WorkerGroup group = new WorkerGroup(workers, options(2, heapBytes), reduced)) {
      group.retains = retains;
      assertThat(group.start(4).explore().levels).containsExactly(20L, 3000L);
      for (long family = 100; family < 3100; family++) {
        long least = family << 8;
        for (long member = least; member < (family << 8) + 20; member++) {
          least = reduced.rank(member) < reduced.rank(least) ? member : least;
        }
        assertThat(kept.contains(least)).as("the least of group %d", family).isTrue();
        if (family % 100 == 0) {
          assertThat(group.pathTo(reduced.high(least), 2)[0])
              .isEqualTo(reduced.high((least & 0xFF) << 8));
        }
      }
    }
  }

  /** Twenty initial states each lead to their own member of 3000 groups of one fingerprint. */
  private static final class Classes extends Toy {
    private final Set<Long> kept;

    Classes(Set<Long> kept) {
      this.kept = kept;
    }

    @Override
    public boolean isReduced() {
      return true;
    }

    @Override
    public void initial(LongConsumer out) {
      LongStream.range(0, 20).forEach(i -> out.accept(i << 8));
    }

    @Override
    public void next(long state, LongConsumer out) {
      if (state >> 8 < 20) {
        LongStream.range(100, 3100).forEach(group -> out.accept(group << 8 | state >> 8));
      }
    }

    @Override
    public long high(long state) {
      return super.high(state >> 8);
    }

    @Override
    public int low(long state) {
      return super.low(state >> 8);
    }

    @Override
    public long rank(long state) {
      return mix(state);
    }

    @Override
    public void checked(long state, int depth) {
      kept.add(state);
    }
  }

  @Test
  void aStateThatSeveralKeepGoesToTheFirstOfThemWhoeverOwnsIt() {
    Toy alike =
        new Toy() {
          @Override
          public void initial(LongConsumer out) {
            LongStream.range(0, 50).forEach(out);
          }

          @Override
          public void next(long state, LongConsumer out) {
            LongStream.range(100, 1100).forEach(out);
          }
        };
    try (WorkerGroup group = new WorkerGroup(3, options(1, AMPLE_BYTES), alike)) {
      group.retains = true;
      group.start(16).deduplicate();
      group.expand();
      group.deduplicate();
      assertThat(group.promoted).containsExactly(1000, 0, 0);
    }
  }

  @Test
  void aNewEpochForgetsWhatWasSeen() {
    Grid grid = new Grid(4, 6);
    try (WorkerGroup group = new WorkerGroup(2, options(2, AMPLE_BYTES), grid)) {
      group.start(8);
      for (int level = 0; level < 8; level++) {
        group.deduplicate();
        group.expand();
      }
      assertThat(group.start(8).explore().levels).isEqualTo(grid.levels());
    }
  }

  @ParameterizedTest
  @CsvSource({"1073741824", "262144"})
  void theLevelBeforeAViolationGivesItsLeastWitness(long heapBytes) {
    long bad = 0x0504030201L;
    Grid grid =
        new Grid(5, 8) {
          @Override
          public boolean isGood(long state) {
            return state != bad;
          }
        };
    try (WorkerGroup group = new WorkerGroup(1, options(2, heapBytes), grid)) {
      assertThat(group.start(2).explore().levels).hasSize(16);
      long least =
          LongStream.range(0, 5).map(i -> grid.high(bad - (1L << 8 * i))).min().orElseThrow();
      assertThat(
              group
                  .all(Report.Diagnosed.class, i -> new Command.Diagnose(group.epoch, 15))
                  .get(0)
                  .witnesses())
          .containsExactly(new Witness(Toy.broken(), least));
    }
  }

  @Test
  void aStepIntoAVisitedStateIsStillChecked() {
    Finding wraps = new Finding(Outcome.PROPERTY, "NeverFalls", "Wrap", true);
    Grid ring =
        new Grid(1, 5) {
          @Override
          public List<Finding> findings(long state) {
            return state == 4 ? List.of(wraps) : List.of();
          }
        };
    try (WorkerGroup group = new WorkerGroup(1, options(1, AMPLE_BYTES), ring)) {
      assertThat(group.start(4).explore().witnesses)
          .containsExactly(new Witness(wraps, ring.high(4)));
    }
  }

  @Test
  void aHaltedLevelGoesOnWithTheStatesThatAreLeft() {
    AtomicLong checks = new AtomicLong();
    Toy allBad =
        new Toy() {
          @Override
          public void initial(LongConsumer out) {
            LongStream.range(0, 50_000).forEach(out);
          }

          @Override
          public void next(long state, LongConsumer out) {}

          @Override
          public boolean isGood(long state) {
            checks.incrementAndGet();
            return false;
          }
        };
    try (WorkerGroup group = new WorkerGroup(1, options(2, AMPLE_BYTES), allBad)) {
      group.start(4).deduplicate();
      assertThat(group.slice(true)).isPositive().isEqualTo(50_000 - checks.get());
      assertThat(group.invariantFailed).isTrue();
      group.expand();
      assertThat(checks).hasValue(50_000);
    }
  }

  @Test
  void theLastLevelOfABoundedJobIsCheckedButNotExpanded() {
    Grid grid =
        new Grid(2, 9) {
          @Override
          public boolean isGood(long state) {
            return state != 2;
          }
        };
    try (WorkerGroup group = new WorkerGroup(1, options(1, AMPLE_BYTES), grid)) {
      group.start(4, 3).explore();
      assertThat(group.invariantFailed).isTrue();
      assertThat(group.generated).isEqualTo(1 + 2 + 4);
      assertThat(group.deduplicate()).isFalse();
    }
  }

  @Test
  void aLongChainKeepsItsWholeTrace() {
    Toy chain =
        new Toy() {
          @Override
          public void next(long state, LongConsumer out) {
            out.accept((state + 1) % 3000);
          }
        };
    try (WorkerGroup group = new WorkerGroup(1, options(4, AMPLE_BYTES), chain)) {
      assertThat(group.start(16).explore().levels).hasSize(3000).containsOnly(1L);
      assertThat(group.pathTo(chain.high(2999), 3000))
          .isEqualTo(LongStream.range(0, 3000).map(chain::high).toArray());
    }
  }
}
