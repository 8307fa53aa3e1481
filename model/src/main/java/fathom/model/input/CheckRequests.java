package fathom.model.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check is asked beyond its config, its constants and its invariants.
 *
 * @param goals expressions, each of which some state must satisfy
 * @param projection what to draw a state graph of: an expression, or empty for whole states
 * @param allowsDeadlock whether deadlock goes unchecked, whatever the config says
 */
public record CheckRequests(
    List<String> goals, @Nullable String projection, boolean allowsDeadlock) {
  /** Nothing more. */
  public static final CheckRequests NONE = new CheckRequests(List.of(), null, false);
}
