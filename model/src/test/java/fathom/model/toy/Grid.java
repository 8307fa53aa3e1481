package fathom.model.toy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Counters that each step up to a limit, and from there back to zero. Most duplicates are within a
 * level, and the steps back reach states that are many levels old.
 */
public class Grid extends Toy {
  private final int counters;
  private final int values;

  public Grid(int counters, int values) {
    this.counters = counters;
    this.values = values;
  }

  @Override
  public void next(long state, LongConsumer out) {
    for (int shift = 0; shift < counters * Byte.SIZE; shift += Byte.SIZE) {
      long value = state >>> shift & 0xFF;
      out.accept(value + 1 < values ? state + (1L << shift) : state - (value << shift));
    }
  }

  /** The size of each level: how many ways the counters have to reach each sum. */
  public List<Long> levels() {
    long[] ways = new long[counters * (values - 1) + 1];
    ways[0] = 1;
    for (int counter = 0; counter < counters; counter++) {
      for (int sum = ways.length - 1; sum > 0; sum--) {
        for (int value = 1; value < values && value <= sum; value++) {
          ways[sum] += ways[sum - value];
        }
      }
    }
    List<Long> levels = new ArrayList<>();
    for (long count : ways) {
      levels.add(count);
    }
    return levels;
  }

  public long states() {
    return Math.round(Math.pow(values, counters));
  }

  public long generated() {
    return 1 + states() * counters;
  }
}
