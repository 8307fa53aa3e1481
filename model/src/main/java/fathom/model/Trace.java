package fathom.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A replayed path from an initial state to a finding.
 *
 * @param problem the error or failed assertion that ends it, if one does
 */
public record Trace(List<Step> steps, @Nullable Problem problem) {
  /** A state, and TLC's name for the action that led to it. */
  public record Step(String action, List<Variable> state) {}

  /**
   * A variable's value in one state.
   *
   * @param text the value in TLA+ syntax
   * @param itf the value as JSON text, in the Informal Trace Format
   */
  public record Variable(String name, String text, String itf) {}
}
