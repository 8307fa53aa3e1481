package fathom.report.text;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.protocol.Result.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Traces that end in one error. A search finds an error once for each action that leads to it, and
 * a reader needs only the first. Traces to a broken rule each tell another story, and stand alone.
 */
public record SameCause(Violation first, List<Violation> others) {

  public static List<SameCause> group(List<Violation> traces) {
    List<SameCause> causes = new ArrayList<>();
    for (Violation trace : traces) {
      causes.stream()
          .filter(cause -> cause.ends(trace))
          .findFirst()
          .ifPresentOrElse(
              cause -> cause.others().add(trace),
              () -> causes.add(new SameCause(trace, new ArrayList<>())));
    }
    return causes;
  }

  /** An error is the same at one place, whatever the values. A refusal may also have several. */
  private boolean ends(Violation other) {
    Problem shown = first.trace().problem();
    Problem problem = other.trace().problem();
    Outcome outcome = first.finding().outcome();
    if (shown == null || problem == null || outcome != other.finding().outcome()) {
      return false;
    }
    return (shown.place() != null && shown.place().equals(problem.place()))
        || (outcome == Outcome.UNSUPPORTED && shown.message().equals(problem.message()));
  }

  /** Says where else the error was met, or nothing. */
  public String elsewhere() {
    if (others.isEmpty()) {
      return "";
    }
    List<String> ways =
        others.stream().map(this::way).filter(it -> !it.isEmpty()).distinct().toList();
    return "The same cause ends "
        + TextFormat.count(others.size(), "more trace")
        + (ways.isEmpty() ? "" : ": " + String.join(", ", ways))
        + ".";
  }

  private String way(Violation other) {
    Problem problem = Objects.requireNonNull(other.trace().problem());
    Problem shown = Objects.requireNonNull(first.trace().problem());
    String action = other.lastAction();
    String when = action.isEmpty() ? "" : (other.finding().stepped() ? "after " : "in ") + action;
    return Objects.equals(problem.place(), shown.place())
        ? when
        : (when + " at " + problem.place()).strip();
  }
}
