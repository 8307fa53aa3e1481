package fathom.worker.records;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class FingerprintBucketsTest {
  @Property(seed = "1", tries = 4000)
  void slotsKeepTheOrderEvenOutsideTheRange(
      @ForAll long end,
      @ForAll long otherEnd,
      @ForAll long a,
      @ForAll long b,
      @ForAll @IntRange(min = 1) int slots) {
    FingerprintBuckets buckets =
        new FingerprintBuckets(Math.min(end, otherEnd), Math.max(end, otherEnd), slots);
    assertThat(buckets.of(Math.min(a, b))).isBetween(0, buckets.of(Math.max(a, b)));
    assertThat(buckets.of(Math.max(a, b))).isLessThan(slots);
  }
}
