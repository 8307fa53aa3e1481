package fathom.model;

import org.jspecify.annotations.Nullable;

/**
 * A broken rule or an error, met at the current state or on a step from it. Equal findings at
 * different states are one violation, for which one trace is shown.
 *
 * @param name the rule; for a deadlock, an assertion or an error, a fixed word or the place
 * @param action the action that was being taken, by TLC's name; empty if none was
 * @param stepped whether the trace has one more state after the current one
 */
public record Finding(Outcome outcome, String name, String action, boolean stepped) {
  /** Stands for the absence of deadlock among the names of rules. No rule can have this name. */
  public static final String NO_DEADLOCK = "no deadlock";

  /** Returns the rule that is broken; null for an error or a failed assertion. */
  public @Nullable String rule() {
    return outcome.breaksARule() ? name : outcome == Outcome.DEADLOCK ? NO_DEADLOCK : null;
  }
}
