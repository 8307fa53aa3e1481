package fathom.report.profile;

import fathom.model.Profile;
import fathom.model.sketch.DistinctValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of a variable, or of a part of one, and how they grow with the depth.
 *
 * @param level how many parts stand around it
 * @param largest null if it is no number, and always has one size
 * @param isRising whether it has kept getting larger until the search ended
 * @param parts in the order of {@link #variables}
 */
public record ValueGrowth(
    String name,
    int level,
    long values,
    DistinctValues sketch,
    Profile.@Nullable Peak largest,
    boolean isRising,
    List<ValueGrowth> parts) {
  /** Fewer do not show that something keeps growing. */
  private static final int LEAST_PEAKS = 4;

  /** A growing collection is before a growing number, which more often has a bound far ahead. */
  private static final Comparator<ValueGrowth> ORDER =
      Comparator.comparing((ValueGrowth it) -> it.withParts().noneMatch(ValueGrowth::getsLonger))
          .thenComparing(it -> !it.seemsUnbounded())
          .thenComparingLong(it -> -it.values)
          .thenComparing(ValueGrowth::name);

  /** How many values there are down to a depth. */
  public record Point(int depth, long values) {}

  /**
   * Lists the variables: first those that seem to grow without bound, and then by their values.
   *
   * @param depth the deepest level of which every state was counted
   * @param isWhole whether that was all of the space, which then has a bound
   */
  static List<ValueGrowth> variables(Profile profile, int depth, boolean isWhole) {
    Map<String, List<Profile.Part>> byParent =
        profile.parts().stream().collect(Collectors.groupingBy(Profile.Part::parent));
    return new Tree(byParent, depth, isWhole).inside("", 0);
  }

  public boolean isExact() {
    return values < DistinctValues.KEPT;
  }

  private boolean getsLonger() {
    return isRising && largest != null && largest.measure() != Profile.Measure.NUMBER;
  }

  public boolean seemsUnbounded() {
    return isRising || parts.stream().anyMatch(ValueGrowth::seemsUnbounded);
  }

  /** Returns this and all its parts, each before its own. */
  public Stream<ValueGrowth> withParts() {
    return Stream.concat(Stream.of(this), parts.stream().flatMap(ValueGrowth::withParts));
  }

  /** Returns the counts at so many depths at most, evenly spaced, of which the last is given. */
  public List<Point> curve(int depth, int points) {
    List<Point> curve = new ArrayList<>();
    int count = Math.min(depth, points);
    for (long i = 1; i <= count; i++) {
      int at = (int) (i * depth / count);
      curve.add(new Point(at, sketch.count(at)));
    }
    return curve;
  }

  private record Tree(Map<String, List<Profile.Part>> byParent, int depth, boolean isWhole) {
    List<ValueGrowth> inside(String parent, int level) {
      return byParent.getOrDefault(parent, List.of()).stream()
          .map(part -> of(part, level))
          .sorted(ORDER)
          .toList();
    }

    private ValueGrowth of(Profile.Part part, int level) {
      List<ValueGrowth> parts = new ArrayList<>(inside(part.name(), level + 1));
      List<Profile.Peak> peaks = part.peaks();
      Profile.Peak last = peaks.isEmpty() ? null : peaks.get(peaks.size() - 1);
      boolean isRising = !isWhole && keepsRising(peaks);
      for (ValueGrowth members : List.copyOf(parts)) {
        if (members.name.equals(part.name() + Profile.MEMBERS)) {
          // A set cannot grow for ever on the same elements.
          isRising &= 3L * members.sketch.lastNewDepth() > 2L * depth;
          if (last != null && peaks.size() == 1 && members.values == last.amount()) {
            // They are the keys of a function on a fixed domain.
            parts.remove(members);
          }
        }
      }
      boolean varies =
          last != null && (peaks.size() > 1 || last.measure() == Profile.Measure.NUMBER);
      DistinctValues sketch = part.values().compact();
      long values = sketch.count(Integer.MAX_VALUE);
      return new ValueGrowth(
          part.name(), level, values, sketch, varies ? last : null, isRising, List.copyOf(parts));
    }

    /** Whether the levels since the last peak are fewer than twice the usual gap between two. */
    private boolean keepsRising(List<Profile.Peak> peaks) {
      if (peaks.size() < LEAST_PEAKS) {
        return false;
      }
      int last = peaks.get(peaks.size() - 1).depth();
      // The first peak may be the initial value, which says nothing of the pace.
      double gap = (double) (last - peaks.get(1).depth()) / (peaks.size() - 2);
      return depth - last < 2 * gap && 2L * last > depth;
    }
  }
}
