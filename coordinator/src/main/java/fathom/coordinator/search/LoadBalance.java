package fathom.coordinator.search;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Evens out a level whose states lie with the workers that found them. A worker that is about to
 * run dry borrows from those that have more than their share, by the pace that each has shown.
 */
final class LoadBalance {
  /** A borrower is topped up to this many slices of work. */
  private static final double STOCK_SLICES = 1.5;

  /** The last slices each cover this part of what is left, so that a wrong guess is made good. */
  private static final double LAST_PART = 0.75;

  private static final long LEAST_SLICE_MILLIS = 50;

  private final long sliceMillis;
  private final long leastLoan;

  // What each worker took lately, and in what time. Each slice halves the weight of the past.
  private final double[] states;
  private final double[] nanos;

  /** Makes a balance that does not move fewer than {@code leastLoan} states. */
  LoadBalance(int workers, long sliceMillis, long leastLoan) {
    this.sliceMillis = sliceMillis;
    this.leastLoan = leastLoan;
    states = new double[workers];
    nanos = new double[workers];
  }

  void measure(int worker, long taken, long busyNanos) {
    states[worker] = states[worker] / 2 + taken;
    nanos[worker] = nanos[worker] / 2 + busyNanos;
  }

  /**
   * For each lender, how many states it should lend to each worker, given how many each has left.
   */
  SortedMap<Integer, long[]> loans(long[] remaining) {
    double[] paces = paces();
    double slices = slices(remaining, paces);
    long[] spare = new long[remaining.length];
    for (int worker = 0; worker < spare.length; worker++) {
      spare[worker] = remaining[worker] - Math.round(paces[worker] * slices);
    }
    SortedMap<Integer, long[]> loans = new TreeMap<>();
    for (int borrower = 0; borrower < spare.length; borrower++) {
      long wanted = (long) (paces[borrower] * Math.min(slices, STOCK_SLICES)) - remaining[borrower];
      if (remaining[borrower] == 0) {
        // Where even shares are too small to move, some workers at least need not idle.
        wanted = Math.max(wanted, leastLoan);
      }
      while (wanted >= leastLoan) {
        int lender = indexOfMost(spare);
        long loan = Math.min(wanted, spare[lender]);
        if (loan < leastLoan) {
          break;
        }
        loans.computeIfAbsent(lender, key -> new long[spare.length])[borrower] = loan;
        spare[lender] -= loan;
        wanted -= loan;
      }
    }
    return loans;
  }

  /** How long the next slice should be. */
  long sliceMillis(long[] remaining) {
    long millis = (long) (LAST_PART * slices(remaining, paces()) * sliceMillis);
    return Math.min(sliceMillis, Math.max(LEAST_SLICE_MILLIS, millis));
  }

  /** The states that each takes in a whole slice. One that has shown no pace counts as fastest. */
  private double[] paces() {
    double[] paces = new double[states.length];
    double fastest = leastLoan;
    long sliceNanos = TimeUnit.MILLISECONDS.toNanos(sliceMillis);
    for (int worker = 0; worker < paces.length; worker++) {
      if (nanos[worker] > 0) {
        paces[worker] = Math.max((double) leastLoan, states[worker] * sliceNanos / nanos[worker]);
        fastest = Math.max(fastest, paces[worker]);
      }
    }
    for (int worker = 0; worker < paces.length; worker++) {
      paces[worker] = paces[worker] > 0 ? paces[worker] : fastest;
    }
    return paces;
  }

  /** How many slices the rest of the level takes if it is shared out evenly. */
  private static double slices(long[] remaining, double[] paces) {
    return Arrays.stream(remaining).sum() / Arrays.stream(paces).sum();
  }

  private static int indexOfMost(long[] values) {
    int most = 0;
    for (int i = 1; i < values.length; i++) {
      most = values[i] > values[most] ? i : most;
    }
    return most;
  }
}
