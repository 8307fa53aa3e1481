package fathom.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What explorers count beside the verdict. The search only adds these up, as it does its counts,
 * and the order in which it does so makes no difference.
 *
 * @param uses the actions that were taken, the initial predicate among them
 * @param sightings the goals that were reached
 * @param picture the state graph, if one was asked for
 * @param drawers the actions and rules that have drawn a random value
 * @param profile null unless one was asked for
 */
public record Coverage(
    List<Use> uses,
    List<Clash> clashes,
    List<ReachedGoal> sightings,
    StateGraph picture,
    List<String> drawers,
    @Nullable Profile profile) {
  /**
   * In {@link #drawers}, says that part of the search is from a checkpoint that did not list them.
   */
  public static final String UNRECORDED = "";

  /** Nothing counted. */
  public static final Coverage NONE =
      new Coverage(List.of(), List.of(), List.of(), StateGraph.NONE, List.of());

  /** A checkpoint of format 1 may lack {@code drawers}, which does not mean that none drew. */
  public Coverage {
    drawers = Objects.requireNonNullElse(drawers, List.of(UNRECORDED));
  }

  /** Makes a coverage without a profile. */
  public Coverage(
      List<Use> uses,
      List<Clash> clashes,
      List<ReachedGoal> sightings,
      StateGraph picture,
      List<String> drawers) {
    this(uses, clashes, sightings, picture, drawers, null);
  }

  /** Returns the same with a profile added, if there is one. */
  public Coverage with(@Nullable Profile more) {
    return more == null
        ? this
        : new Coverage(uses, clashes, sightings, picture, drawers, sum(more));
  }

  private @Nullable Profile sum(@Nullable Profile more) {
    return profile == null ? more : more == null ? profile : profile.plus(more);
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
  public record ReachedGoal(String goal, int depth, long state) {
    /** Returns what {@link Model#replay} needs to rebuild the path there. */
    public Finding finding() {
      return new Finding(Outcome.REACH, goal, "", false);
    }
  }

  private boolean hasOnlyUses() {
    return clashes.isEmpty()
        && sightings.isEmpty()
        && picture == StateGraph.NONE
        && drawers.isEmpty()
        && profile == null;
  }

  public Coverage plus(Coverage other) {
    List<Use> allUses = KeyedLists.merge(uses, other.uses, Use::action, Use::plus);
    if (other.hasOnlyUses()) {
      // A deep space adds one for each state.
      return new Coverage(allUses, clashes, sightings, picture, drawers, profile);
    }
    return new Coverage(
        allUses,
        KeyedLists.merge(
            clashes,
            other.clashes,
            clash -> clash.action() + " " + clash.variable(),
            BinaryOperator.minBy(Comparator.comparing(clash -> clash.place().toString()))),
        KeyedLists.merge(
            sightings,
            other.sightings,
            ReachedGoal::goal,
            BinaryOperator.minBy(
                Comparator.comparingInt(ReachedGoal::depth).thenComparingLong(ReachedGoal::state))),
        picture.plus(other.picture),
        KeyedLists.merge(drawers, other.drawers, name -> name, (name, same) -> name),
        sum(other.profile));
  }

  /** Returns those of the goals that no state has satisfied. */
  public List<String> missing(List<String> goals) {
    List<String> missing = new ArrayList<>(goals);
    missing.removeAll(sightings.stream().map(ReachedGoal::goal).toList());
    return missing;
  }
}
