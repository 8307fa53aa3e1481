package fathom.model.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check is asked beyond its config, its constants and its invariants.
 *
 * @param goals expressions, each of which some state must satisfy
 * @param projection what to draw a state graph of: an expression, or empty for whole states
 * @param allowsDeadlock whether deadlock goes unchecked, whatever the config says
 * @param keepGoing null if the search ends at its first violation
 */
public record CheckRequests(
    List<String> goals,
    @Nullable String projection,
    boolean allowsDeadlock,
    @Nullable KeepGoing keepGoing) {
  /** Nothing more. */
  public static final CheckRequests NONE = new CheckRequests(List.of(), null, false, null);

  /**
   * Asks a search to go on after a broken rule. An error or a failed assertion still ends it.
   *
   * @param until the rule, or else the verdict, that ends it too; null to search the whole space
   */
  public record KeepGoing(@Nullable String until) {}
}
