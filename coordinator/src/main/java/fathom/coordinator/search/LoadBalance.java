package fathom.coordinator.search;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Evens out a level whose states lie with the workers that found them. A worker that is about to
 * run out of states is sent some by those that have more than their share. Shares follow the
 * measured rate of each worker.
 */
final class LoadBalance {
  /** A receiver is topped up to this many slices of work. */
  private static final double TARGET_SLICES = 1.5;

  /**
   * The last slices each cover this fraction of what is left, so that a wrong estimate can be
   * corrected.
   */
  private static final double LAST_PART = 0.75;

  private static final long LEAST_SLICE_MILLIS = 50;

  private final long sliceMillis;
  private final long minTransfer;

  // What each worker took lately, and in what time. Each slice halves the weight of the past.
  private final double[] states;
  private final double[] nanos;

  /** Makes a balance that does not move fewer than {@code minTransfer} states. */
  LoadBalance(int workers, long sliceMillis, long minTransfer) {
    this.sliceMillis = sliceMillis;
    this.minTransfer = minTransfer;
    states = new double[workers];
    nanos = new double[workers];
  }

  void measure(int worker, long taken, long busyNanos) {
    states[worker] = states[worker] / 2 + taken;
    nanos[worker] = nanos[worker] / 2 + busyNanos;
  }

  /**
   * For each sender, how many states it should send to each worker, given how many each has left.
   */
  SortedMap<Integer, long[]> transfers(long[] remaining) {
    double[] rates = rates();
    double slices = slices(remaining, rates);
    long[] spare = new long[remaining.length];
    for (int worker = 0; worker < spare.length; worker++) {
      spare[worker] = remaining[worker] - Math.round(rates[worker] * slices);
    }
    SortedMap<Integer, long[]> transfers = new TreeMap<>();
    for (int receiver = 0; receiver < spare.length; receiver++) {
      long wanted =
          (long) (rates[receiver] * Math.min(slices, TARGET_SLICES)) - remaining[receiver];
      if (remaining[receiver] == 0) {
        // Even if equal shares are too small to move, give idle workers something.
        wanted = Math.max(wanted, minTransfer);
      }
      while (wanted >= minTransfer) {
        int sender = indexOfMost(spare);
        long transfer = Math.min(wanted, spare[sender]);
        if (transfer < minTransfer) {
          break;
        }
        transfers.computeIfAbsent(sender, key -> new long[spare.length])[receiver] = transfer;
        spare[sender] -= transfer;
        wanted -= transfer;
      }
    }
    return transfers;
  }

  /** How long the next slice should be. */
  long sliceMillis(long[] remaining) {
    long millis = (long) (LAST_PART * slices(remaining, rates()) * sliceMillis);
    return Math.min(sliceMillis, Math.max(LEAST_SLICE_MILLIS, millis));
  }

  /** The states that each takes in a whole slice. One that has shown no rate counts as fastest. */
  private double[] rates() {
    double[] rates = new double[states.length];
    double fastest = minTransfer;
    long sliceNanos = TimeUnit.MILLISECONDS.toNanos(sliceMillis);
    for (int worker = 0; worker < rates.length; worker++) {
      if (nanos[worker] > 0) {
        rates[worker] = Math.max((double) minTransfer, states[worker] * sliceNanos / nanos[worker]);
        fastest = Math.max(fastest, rates[worker]);
      }
    }
    for (int worker = 0; worker < rates.length; worker++) {
      rates[worker] = rates[worker] > 0 ? rates[worker] : fastest;
    }
    return rates;
  }

  /** How many slices the rest of the level takes if it is shared out evenly. */
  private static double slices(long[] remaining, double[] rates) {
    return Arrays.stream(remaining).sum() / Arrays.stream(rates).sum();
  }

  private static int indexOfMost(long[] values) {
    int most = 0;
    for (int i = 1; i < values.length; i++) {
      most = values[i] > values[most] ? i : most;
    }
    return most;
  }
}
