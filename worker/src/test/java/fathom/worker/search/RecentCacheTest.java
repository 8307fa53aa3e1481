package fathom.worker.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RecentCacheTest {
  @Test
  void growsLargeOnlyIfFingerprintsRecurBeyondTheReachOfASmallCache() {
    assertThat(slotsAfterRounds(1, 1_200_000)).isEqualTo(1 << 14);
    assertThat(slotsAfterRounds(12, 100_000)).isEqualTo(1 << 20);
  }

  private static int slotsAfterRounds(int rounds, int fingerprints) {
    var cache = new RecentCache(16 << 20, false);
    for (int round = 0; round < rounds; round++) {
      var random = new SplittableRandom(1);
      for (int i = 0; i < fingerprints; i++) {
        cache.isRepeat(random.nextLong(), random.nextInt(), 0);
      }
    }
    return cache.slots();
  }
}
