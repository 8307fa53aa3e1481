package fathom.model.input;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a check is asked beyond its config, its constants and its invariants.
 *
 * @param goals expressions, each of which some state must satisfy
 * @param projection what to draw a state graph of: an expression, or empty for whole states
 * @param allowsDeadlock whether deadlock goes unchecked, whatever the config says
 * @param keepGoing null if the search ends at its first violation
 * @param postconditions each as {@code Module!Operator}, on top of the config
 * @param samplesLargeSets whether a step of a simulation tries only a few elements of a very large
 *     set. A search never does.
 * @param reduces whether a search uses every reduction that can be proved, and no other
 * @param profiles whether a search counts the values of its variables, and samples its time
 */
public record CheckRequests(
    List<String> goals,
    @Nullable String projection,
    boolean allowsDeadlock,
    @Nullable KeepGoing keepGoing,
    List<String> postconditions,
    boolean samplesLargeSets,
    boolean reduces,
    boolean profiles) {
  /** Nothing more. */
  public static final CheckRequests NONE = new CheckRequests(List.of(), null, false, null);

  /** A stored job may lack {@code postconditions}. */
  public CheckRequests {
    postconditions = Objects.requireNonNullElse(postconditions, List.of());
  }

  /** Makes requests that need none of TLC's flags. */
  public CheckRequests(
      List<String> goals,
      @Nullable String projection,
      boolean allowsDeadlock,
      @Nullable KeepGoing keepGoing) {
    this(goals, projection, allowsDeadlock, keepGoing, List.of(), false, false, false);
  }

  /** Returns the same requests, with or without every reduction that can be proved. */
  public CheckRequests reducing(boolean isWanted) {
    return new CheckRequests(
        goals,
        projection,
        allowsDeadlock,
        keepGoing,
        postconditions,
        samplesLargeSets,
        isWanted,
        profiles);
  }

  /** Returns the same requests, and a profile. */
  public CheckRequests profiling() {
    return new CheckRequests(
        goals,
        projection,
        allowsDeadlock,
        keepGoing,
        postconditions,
        samplesLargeSets,
        reduces,
        true);
  }

  /**
   * Asks a search to go on after a broken rule. An error or a failed assertion still ends it.
   *
   * @param until the rule, or else the verdict, that ends it too; null to search the whole space
   */
  public record KeepGoing(@Nullable String until) {}
}
