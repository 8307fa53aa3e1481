package fathom.report.trace;

import fathom.model.Trace;
import java.util.ArrayList;
import java.util.List;

/** Words a step so that a long value which it has chosen, such as a message, is written once. */
public record StepCaption(Trace.Step step, String actor) {

  /** Returns the call, and who made it if the step does not show that otherwise. */
  public String title() {
    Trace.Move move = step.move();
    List<String> values = new ArrayList<>(move == null ? List.of() : move.arguments());
    step.choices().forEach(choice -> values.add(choice.value()));
    boolean isKnown = actor.isEmpty() || values.contains(actor);
    return abbreviate(step.call()) + (isKnown ? "" : " by " + actor);
  }

  /** Returns the title with the short choices, for a list or a diagram. */
  public String brief() {
    List<String> choices =
        step.choices().stream()
            .filter(choice -> !isLong(choice))
            .map(choice -> choice.text() + " = " + choice.value())
            .toList();
    return title() + (choices.isEmpty() ? "" : " with " + String.join(", ", choices));
  }

  /** Returns the changes, with the name of each long choice in place of its value. */
  public List<Trace.Change> changes() {
    if (step.choices().isEmpty()) {
      return step.changes();
    }
    return step.changes().stream()
        .map(
            it ->
                new Trace.Change(
                    abbreviate(it.path()),
                    it.kind(),
                    abbreviate(it.before()),
                    abbreviate(it.after())))
        .toList();
  }

  private String abbreviate(String text) {
    String shorter = text;
    for (Trace.Term choice : step.choices()) {
      boolean isUnique =
          step.choices().stream().filter(it -> it.text().equals(choice.text())).count() == 1;
      if (isLong(choice) && isUnique) {
        shorter = shorter.replace(choice.value(), choice.text());
      }
    }
    return shorter;
  }

  /** A long name could be the start of another, which a value in brackets or quotes cannot. */
  private static boolean isLong(Trace.Term choice) {
    return choice.value().length() > Trace.Move.SHORT_CHARS
        && "[{(<\"".indexOf(choice.value().charAt(0)) >= 0;
  }
}
