package fathom.report.tlc;

import static fathom.report.tlc.TlcNotation.action;
import static fathom.report.tlc.TlcNotation.conjunction;
import static fathom.report.tlc.TlcNotation.module;
import static fathom.report.tlc.TlcNotation.state;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.report.text.ProblemView;
import fathom.report.text.TraceView;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The messages with which TLC reports a violation: its cause, its states and an error's place. */
record TraceMessages(
    BiConsumer<TlcMessage, String> out, boolean isForTool, boolean showsDifferences) {
  private static final String ASSERTION_PREFIX = "assertion failed: ";

  /** Whether a finding is among the initial states. */
  static boolean isInitial(Finding finding, Trace trace) {
    return trace.missing() == null && trace.steps().size() == (finding.stepped() ? 1 : 0);
  }

  void write(Finding finding, Trace trace) {
    Outcome outcome = finding.outcome();
    String name = finding.name();
    if (isInitial(finding, trace)
        && (outcome == Outcome.INVARIANT || outcome == Outcome.PROPERTY)) {
      boolean isInvariant = outcome == Outcome.INVARIANT;
      out.accept(
          isInvariant ? TlcMessage.INVARIANT_INITIALLY : TlcMessage.PROPERTY_INITIALLY,
          "%s %s is violated by the initial state:\n%s"
              .formatted(
                  isInvariant ? "Invariant" : "Property",
                  name,
                  state(trace.steps().get(0).state())));
      return;
    }
    cause(outcome, name, trace.problem());
    behavior(trace);
    Place place = trace.problem() == null ? null : trace.problem().place();
    if (place != null) {
      out.accept(
          TlcMessage.NESTED_EXPRESSION,
          "The error occurred when TLC was evaluating the nested\nexpressions at the following positions:\n"
              + "0. Line %s, column %s to line %s, column %s in %s\n\n"
                  .formatted(
                      place.line(),
                      place.column(),
                      place.endLine(),
                      place.endColumn(),
                      module(place)));
    }
  }

  private void cause(Outcome outcome, String name, @Nullable Problem problem) {
    String details = problem == null ? "" : ProblemView.render(problem).stripTrailing();
    switch (outcome) {
      case INVARIANT -> out.accept(TlcMessage.INVARIANT, "Invariant " + name + " is violated.");
      case PROPERTY -> out.accept(TlcMessage.PROPERTY, "Action property " + name + " is violated.");
      // The first line is that of the 1.7 releases, and the second that of later ones.
      case LIVENESS ->
          out.accept(
              TlcMessage.LIVENESS,
              "Temporal properties were violated.\nTemporal property " + name + " was violated.\n");
      case DEADLOCK -> out.accept(TlcMessage.DEADLOCK, "Deadlock reached.");
      case ASSERTION ->
          out.accept(
              TlcMessage.ASSERTION,
              "The first argument of Assert evaluated to FALSE; the second argument was:\n"
                  + (problem == null ? "" : problem.message().replaceFirst(ASSERTION_PREFIX, "")));
      case INVARIANT_ERROR ->
          out.accept(TlcMessage.INVARIANT_ERROR, "Evaluating invariant failed.\n" + details);
      case PROPERTY_ERROR ->
          out.accept(TlcMessage.PROPERTY_ERROR, "Evaluating action property failed.\n" + details);
      default -> out.accept(TlcMessage.ERROR, details);
    }
  }

  private void behavior(Trace trace) {
    List<Trace.Step> steps = trace.steps();
    Integer loop = trace.loop();
    if (trace.missing() != null) {
      out.accept(TlcMessage.ERROR, TraceView.missing(trace));
    } else if (loop != null) {
      out.accept(
          TlcMessage.COUNTEREXAMPLE, "The following behavior constitutes a counter-example:\n");
    } else if (!steps.isEmpty()) {
      out.accept(TlcMessage.BEHAVIOR, "The behavior up to this point is:");
    }
    for (int i = 0; i < steps.size(); i++) {
      Trace.Step step = steps.get(i);
      boolean isWhole = !showsDifferences || i == 0 || i == steps.size() - 1;
      List<Trace.Variable> before = isWhole ? List.of() : steps.get(i - 1).state();
      List<Trace.Variable> shown =
          step.state().stream().filter(variable -> !before.contains(variable)).toList();
      String lines = step.state().size() == 1 ? state(shown) : conjunction(shown);
      out.accept(
          TlcMessage.STATE,
          (i + 1) + ": " + (i == 0 ? "<Initial predicate>" : action(step)) + "\n" + lines);
    }
    if (trace.stutters()) {
      out.accept(TlcMessage.STUTTERING, (steps.size() + 1) + ": Stuttering");
    } else if (loop != null) {
      String back = isForTool ? (loop + 1) + ": Back to state" : "Back to state " + (loop + 1);
      Trace.Step closing = trace.closing();
      out.accept(
          TlcMessage.BACK_TO_STATE, back + (closing == null ? "" : ": " + action(closing)) + "\n");
    }
  }
}
