package fathom.model.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DistinctValuesTest {
  private static final int DEPTH = 18;

  /** Depth d has 2^d values, of which half are new. Each goes to one of so many threads. */
  private static DistinctValues count(int threads, long seed) {
    var choice = new Random(seed);
    List<DistinctValues.Collector> collectors = new ArrayList<>();
    while (collectors.size() < threads) {
      collectors.add(new DistinctValues.Collector());
    }
    List<DistinctValues> reports = new ArrayList<>();
    for (int depth = 1; depth <= DEPTH; depth++) {
      var values = new SplittableRandom(1);
      for (int i = 0; i < 1 << depth; i++) {
        collectors.get(choice.nextInt(threads)).add(values.nextLong(), depth);
      }
      collectors.forEach(collector -> reports.add(collector.take()));
    }
    Collections.shuffle(reports, choice);
    return reports.stream().reduce(DistinctValues::plus).orElseThrow().compact();
  }

  @Test
  void countsFewValuesExactlyAndManyClosely() {
    DistinctValues sketch = count(3, 0);
    for (int depth = 1; depth <= DEPTH; depth++) {
      long exact = 1L << depth;
      assertThat(sketch.count(depth))
          .isCloseTo(exact, withinPercentage(exact < DistinctValues.KEPT ? 0 : 5));
    }
    assertThat(sketch.lastNewDepth()).isEqualTo(DEPTH);
    assertThat(sketch.settled()).hasSizeLessThan(5 * DistinctValues.KEPT);
  }

  @Test
  void isTheSameOnAnyThreadsAndInAnyOrder() {
    DistinctValues alone = count(1, 1);
    assertThat(count(7, 2).settled()).isEqualTo(alone.settled());
    assertThat(alone.plus(alone).compact().settled()).isEqualTo(alone.settled());
  }
}
