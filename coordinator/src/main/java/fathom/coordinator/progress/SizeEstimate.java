package fathom.coordinator.progress;

import fathom.protocol.api.ProgressSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * Estimates the size of a space from its first levels.
 *
 * <p>The levels of most finite spaces form one peak, whose logarithm is close to a parabola. So a
 * parabola is fitted to the last third of the levels, and another to the last eighth. The range
 * runs from the sharper of them, bent further, to the flatter, bent less. Nothing can predict a
 * second peak, so there is no estimate while the levels are ragged, have risen again after a fall,
 * or grow with no peak in sight.
 */
public final class SizeEstimate {
  private static final int MIN_LEVELS = 18;
  private static final int MAX_LEVELS_AHEAD = 100_000;

  /** The scatter of the logarithms around a parabola, beyond which rising levels are ragged. */
  private static final double MAX_SCATTER = 0.12;

  /** How far ahead the peak may be, as a part of the depth. That of polynomial growth is 1. */
  private static final double MAX_REACH = 0.35;

  // These were set on the lease model and on nine of the TLA+ Examples.
  private static final double SHARPER = 1.5;
  private static final double FLATTER = 0.4;
  private static final double LOW_MARGIN = 0.6;
  private static final double HIGH_MARGIN = 1.5;

  /** A wider range says nothing. */
  private static final double MAX_SPREAD = 8;

  private SizeEstimate() {}

  /** The number of distinct states at which a search to this depth will probably end. */
  public static Optional<ProgressSnapshot.Range> of(List<Long> levels, int maxDepth) {
    int depth = levels.size();
    long found = levels.stream().mapToLong(level -> level).sum();
    if (depth >= maxDepth) {
      return Optional.of(new ProgressSnapshot.Range(found, found));
    } else if (depth < MIN_LEVELS || depth > MAX_LEVELS_AHEAD || hasRisenAgain(levels)) {
      return Optional.empty();
    }
    int levelsLeft = maxDepth - depth;
    double last = (double) levels.get(depth - 1);
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    for (int count : new int[] {Math.max(8, depth / 3), Math.max(4, depth / 8)}) {
      Parabola fit = Parabola.through(levels.subList(depth - count, depth));
      if (fit.isRagged() || !(fit.endsSoon(depth) || levelsLeft <= depth * MAX_REACH)) {
        return Optional.empty();
      }
      double bend = Math.max(0, fit.bend());
      // A fall often eases off into a long tail.
      double slowGrowth = fit.growth() > 0 ? fit.growth() : fit.growth() / 2;
      least = Math.min(least, sumAfter(last, fit.growth(), bend * SHARPER, levelsLeft));
      most = Math.max(most, sumAfter(last, slowGrowth, bend * FLATTER, levelsLeft));
    }
    double low = (double) found + least * LOW_MARGIN;
    double high = (double) found + most * HIGH_MARGIN;
    return high < low * MAX_SPREAD
        ? Optional.of(new ProgressSnapshot.Range((long) low, (long) high))
        : Optional.empty();
  }

  /** Whether the levels have halved and then doubled, other than far out in a tail. */
  private static boolean hasRisenAgain(List<Long> levels) {
    long peak = 0;
    long trough = Long.MAX_VALUE;
    for (long level : levels) {
      peak = Math.max(peak, level);
      trough = 2 * level < peak ? Math.min(trough, level) : trough;
      if (level / 2 > trough && level > peak / 100) {
        return true;
      }
    }
    return false;
  }

  private static double sumAfter(double last, double growth, double bend, int levelsLeft) {
    double sum = 0;
    double level = last;
    for (int ahead = 1; ahead <= levelsLeft; ahead++) {
      level *= Math.exp(growth - bend * ahead);
      if (level < 1) {
        break;
      } else if (ahead == MAX_LEVELS_AHEAD) {
        return Double.POSITIVE_INFINITY;
      }
      sum += level;
    }
    return sum;
  }

  /**
   * A least-squares fit to the logarithms of some levels.
   *
   * @param growth its slope at the last of them
   * @param bend how much that slope falls from one level to the next
   * @param scatter the root of the mean squared error
   */
  private record Parabola(double growth, double bend, double scatter) {
    /** Around the middle level, 1, x and x² less its mean are orthogonal, so each fits alone. */
    static Parabola through(List<Long> levels) {
      int count = levels.size();
      double middle = (count - 1) / 2.0;
      double meanSquare = ((double) count * count - 1) / 12;
      double[] products = new double[3];
      double[] norms = new double[3];
      double squares = 0;
      for (int i = 0; i < count; i++) {
        double x = i - middle;
        double y = Math.log((double) levels.get(i));
        double[] terms = {1, x, x * x - meanSquare};
        for (int term = 0; term < terms.length; term++) {
          products[term] += terms[term] * y;
          norms[term] += terms[term] * terms[term];
        }
        squares += y * y;
      }
      for (int term = 0; term < products.length; term++) {
        squares -= products[term] * products[term] / norms[term];
      }
      double bend = -2 * products[2] / norms[2];
      return new Parabola(
          products[1] / norms[1] - bend * middle, bend, Math.sqrt(Math.max(0, squares) / count));
    }

    boolean isRagged() {
      return growth > 0 && scatter > MAX_SCATTER;
    }

    /** Whether it nears its peak, is past it, or falls steeply. */
    boolean endsSoon(int depth) {
      return bend > 0 ? growth <= bend * depth * MAX_REACH : growth * depth < -2;
    }
  }
}
