package fathom.worker.visited.run;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.worker.records.FingerprintRecords;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BloomFilterTest {
  private static FingerprintRecords random(int count, long seed) {
    Random random = new Random(seed);
    FingerprintRecords records = new FingerprintRecords(FingerprintRecords.PLAIN);
    for (int i = 0; i < count; i++) {
      records.add(random.nextLong(), random.nextInt(), 0, 0, 0);
    }
    return records;
  }

  private static BloomFilter filterOf(FingerprintRecords records, long limitBytes) {
    BloomFilter filter =
        new BloomFilter(new RunSpan(records.size(), Long.MIN_VALUE, Long.MAX_VALUE), limitBytes);
    for (int i = 0; i < records.size(); i++) {
      filter.add(records.high(i), records.low(i));
    }
    return filter;
  }

  @Property(seed = "1", tries = 200)
  void neverCallsAMemberNewHoweverSmallItGets(
      @ForAll @IntRange(min = 1, max = 3000) int count,
      @ForAll @IntRange(max = 8000) int limitBytes,
      @ForAll long seed) {
    FingerprintRecords members = random(count, seed);
    BloomFilter filter = filterOf(members, limitBytes);
    assertThat(filter.select(members, new int[count])).isEqualTo(count);
    while (filter.canFold()) {
      filter.fold();
      assertThat(filter.select(members, new int[count])).isEqualTo(count);
    }
  }

  @Example
  void stopsMostNewStatesEvenAtHalfItsSize() {
    BloomFilter filter = filterOf(random(50_000, 1), Long.MAX_VALUE);
    FingerprintRecords others = random(50_000, 2);
    assertThat(filter.select(others, new int[50_000])).isLessThan(400);
    filter.fold();
    assertThat(filter.bitsPerState()).isLessThan(8.1);
    assertThat(filter.select(others, new int[50_000])).isLessThan(2000);
  }
}
