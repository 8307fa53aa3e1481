package fathom.coordinator.progress;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.Job;
import fathom.protocol.api.ProgressSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SizeEstimateTest {
  /** The lease model's whole Fencing space. */
  private static final List<Long> FENCING =
      LongStream.of(
              1, 5, 19, 67, 212, 591, 1493, 3476, 7564, 15516, 30243, 56314, 100452, 171854, 281911,
              443391, 669984, 977114, 1383268, 1910516, 2579114, 3397784, 4354179, 5412872, 6521318,
              7622767, 8676515, 9674622, 10633024, 11558062, 12416398, 13136640, 13631352, 13825006,
              13689483, 13268650, 12659609, 11952816, 11186536, 10350173, 9415231, 8366641, 7228434,
              6070579, 4982012, 4027984, 3228405, 2566747, 2012124, 1537836, 1132455, 797958,
              540012, 357610, 238532, 163498, 114011, 78574, 52246, 33245, 20595, 12947, 8587, 5961,
              4166, 2848, 1863, 1138, 642, 346, 189, 114, 76, 48, 26, 10, 2)
          .boxed()
          .toList();

  private static long sum(List<Long> levels) {
    return levels.stream().mapToLong(level -> level).sum();
  }

  private static Optional<ProgressSnapshot.Range> at(List<Long> levels, int depth) {
    return SizeEstimate.of(levels.subList(0, depth), Job.UNBOUNDED);
  }

  private static void assertHolds(ProgressSnapshot.Range range, long total) {
    // The last few states of a tail are beneath any estimate.
    assertThat(total).isBetween(range.low() - total / 1000, range.high() + total / 1000);
  }

  @Test
  void fencingIsUnknownWhileItSoarsAndThenAlwaysInRange() {
    for (int depth = 0; depth <= FENCING.size(); depth++) {
      assertThat(at(FENCING, depth).isPresent()).as("at %s", depth).isEqualTo(depth >= 26);
      at(FENCING, depth).ifPresent(range -> assertHolds(range, 255_604_603));
    }
    ProgressSnapshot.Range pastThePeak = at(FENCING, 40).orElseThrow();
    assertThat(pastThePeak.high()).isLessThan(2 * pastThePeak.low());
  }

  @Test
  void aNearBoundGivesAnEstimateEvenOfLevelsThatSoar() {
    assertHolds(SizeEstimate.of(FENCING.subList(0, 19), 24).orElseThrow(), 21_797_940);
    assertThat(SizeEstimate.of(FENCING.subList(0, 3), 3))
        .contains(new ProgressSnapshot.Range(25, 25));
  }

  @Property(tries = 200, seed = "1")
  void aSpaceThatNeverEndsIsNeverEstimated(
      @ForAll @IntRange(min = 1, max = 2000) int depth,
      @ForAll @IntRange(max = 4) int power,
      @ForAll @IntRange(min = 1, max = 1000) int factor) {
    List<Long> levels =
        IntStream.rangeClosed(1, depth).mapToObj(d -> factor * (long) Math.pow(d, power)).toList();
    assertThat(at(levels, depth)).isEmpty();
  }

  @Test
  void neitherIsOneThatDoublesOrHasASecondHump() {
    assertThat(at(LongStream.range(0, 40).mapToObj(d -> 1L << d).toList(), 40)).isEmpty();
    List<Long> twice = new ArrayList<>(FENCING);
    twice.addAll(FENCING);
    assertThat(at(twice, FENCING.size() + 40)).isEmpty();
  }

  /** So many independent switches have binomial levels. */
  @Property(tries = 30, seed = "1")
  void binomialLevelsAreInRangeFromTheirPeakOn(@ForAll @IntRange(min = 36, max = 55) int switches) {
    List<Long> levels = new ArrayList<>(List.of(1L));
    for (int on = 1; on <= switches; on++) {
      levels.add(levels.get(on - 1) * (switches - on + 1) / on);
    }
    for (int depth = switches / 2; depth <= switches; depth++) {
      assertHolds(at(levels, depth).orElseThrow(), sum(levels));
    }
  }
}
