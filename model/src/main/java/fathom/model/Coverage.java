package fathom.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * What explorers note beside the verdict. The search only adds these up, as it does its counts, and
 * the order in which it does so makes no difference.
 *
 * @param uses the actions that were taken, the initial predicate among them
 * @param sightings the goals that were reached
 * @param drawers the actions and rules that have drawn a random value
 */
public record Coverage(
    List<Use> uses,
    List<Clash> clashes,
    List<Sighting> sightings,
    StateGraph picture,
    List<String> drawers) {
  /** Stands among the drawers for a part of the search whose checkpoint does not name them. */
  public static final String UNRECORDED = "";

  /** Nothing noted. */
  public static final Coverage NONE =
      new Coverage(List.of(), List.of(), List.of(), StateGraph.NONE);

  /** Takes a stored coverage that has no {@code drawers}. */
  public Coverage {
    drawers = Objects.requireNonNullElse(drawers, List.of(UNRECORDED));
  }

  /** Makes a coverage in which no draw is noted. */
  public Coverage(
      List<Use> uses, List<Clash> clashes, List<Sighting> sightings, StateGraph picture) {
    this(uses, clashes, sightings, picture, List.of());
  }

  /**
   * How much an action did.
   *
   * @param steps the successors that it generated
   * @param states the distinct states that it reached first
   */
  public record Use(String action, long steps, long states) {
    Use plus(Use other) {
      return new Use(action, steps + other.steps, states + other.states);
    }
  }

  /** A step that was lost because its action sets a variable and also keeps it unchanged. */
  public record Clash(String action, String variable, Place place) {}

  /**
   * A nearest state in which a goal holds.
   *
   * @param state its {@link Fingerprint#high}
   */
  public record Sighting(String goal, int depth, long state) {
    /** Returns what {@link Model#replay} needs to rebuild the way there. */
    public Finding finding() {
      return new Finding(Outcome.REACH, goal, "", false);
    }
  }

  public Coverage plus(Coverage other) {
    return new Coverage(
        merge(uses, other.uses, Use::action, Use::plus),
        merge(
            clashes,
            other.clashes,
            clash -> clash.action() + " " + clash.variable(),
            BinaryOperator.minBy(Comparator.comparing(clash -> clash.place().toString()))),
        merge(
            sightings,
            other.sightings,
            Sighting::goal,
            BinaryOperator.minBy(
                Comparator.comparingInt(Sighting::depth).thenComparingLong(Sighting::state))),
        picture.plus(other.picture),
        merge(drawers, other.drawers, name -> name, (name, same) -> name));
  }

  /** Returns those of the goals that no state has satisfied. */
  public List<String> missing(List<String> goals) {
    List<String> missing = new ArrayList<>(goals);
    missing.removeAll(sightings.stream().map(Sighting::goal).toList());
    return missing;
  }

  /** Joins two lists into one that has one item for each key. */
  static <T, K extends Comparable<K>> List<T> merge(
      List<T> first, List<T> second, Function<T, K> key, BinaryOperator<T> join) {
    if (second.isEmpty()) {
      return first;
    }
    Map<K, T> all = new TreeMap<>();
    for (List<T> items : List.of(first, second)) {
      for (T item : items) {
        all.merge(key.apply(item), item, join);
      }
    }
    return new ArrayList<>(all.values());
  }
}
