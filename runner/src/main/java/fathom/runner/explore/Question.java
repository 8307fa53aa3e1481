package fathom.runner.explore;

import java.util.List;
import java.util.Objects;

/**
 * What the page asks about a path.
 *
 * @param text the expression, or the format of an export
 * @param skipped the actions and rules to leave out, because they have had to be stopped
 */
record Question(Kind kind, List<StepKey> path, String text, List<String> skipped) {
  /** What is wanted. */
  enum Kind {
    /** The path as a trace, as far as it is possible. */
    TRACE,
    /** The rules in its last state, and the steps from there. */
    STEPS,
    DISABLED,
    /** An expression's value in each of its states. */
    WATCH,
    SEARCH,
    EXPORT
  }

  Question {
    Objects.requireNonNull(kind, "a question needs its `kind`");
    text = Objects.requireNonNullElse(text, "");
  }
}
