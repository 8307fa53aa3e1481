package fathom.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error as the user sees it.
 *
 * @param message the cause, with the values involved
 * @param details further lines, such as the expression and the chain of definitions
 */
public record Problem(String message, @Nullable Place place, List<String> details) {}
