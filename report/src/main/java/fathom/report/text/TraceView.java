package fathom.report.text;

import fathom.model.Finding;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Shows a trace: the first state, what each step did, and why the rule is false. */
public final class TraceView {
  /** Marks the state to which a lasso comes back. */
  public static final String CYCLE_STARTS = "The cycle starts in this state.";

  private static final int COMMENT_COLUMNS = 88;

  /** How much text is gathered before it is passed on. */
  private static final int PIECE_CHARS = 1 << 16;

  private final StringBuilder out = new StringBuilder();
  private final boolean showsStates;
  private final Consumer<String> sink;

  private TraceView(boolean showsStates, Consumer<String> sink) {
    this.showsStates = showsStates;
    this.sink = sink;
  }

  /**
   * Shows a violation, or the trace to a goal, piece by piece.
   *
   * @param showsStates whether each state is shown whole, and not only what changed
   */
  static void write(
      Violation violation, boolean isShortest, boolean showsStates, Consumer<String> sink) {
    int length = violation.trace().steps().size();
    String trace =
        isShortest && violation.trace().loop() == null ? "A shortest trace" : "Its trace";
    String kind =
        violation.origin() == null
            ? trace + " has " + TextFormat.count(length, "state")
            : SampleView.origin(violation.origin(), length);
    String shortest = length == 0 ? "" : " " + kind + ":\n";
    sink.accept(TextFormat.line(headline(violation)) + shortest + "\n");
    try {
      new TraceView(showsStates, sink).trace(violation.trace());
    } catch (OutOfMemoryError e) {
      sink.accept("The rest of the trace does not fit in memory.\n");
    }
  }

  /** Shows the steps and what ends them. */
  public static String render(Trace trace, boolean showsStates) {
    var text = new StringBuilder();
    new TraceView(showsStates, text::append).trace(trace);
    return text.toString();
  }

  private void trace(Trace trace) {
    steps(trace);
    if (trace.missing() != null) {
      line(0, missing(trace));
    }
    if (!trace.reasons().isEmpty()) {
      out.append('\n').append(reasonsHeading(trace)).append(":\n");
      trace.reasons().forEach(this::reason);
    }
    if (trace.problem() != null) {
      out.append('\n').append(ProblemView.render(trace.problem()));
    }
    sink.accept(out.toString());
  }

  /** Says why a trace that is {@link Trace#missing} has no steps. */
  public static String missing(Trace trace) {
    return "There is no trace: " + trace.missing() + ".";
  }

  private void steps(Trace trace) {
    int width = Integer.toString(trace.steps().size()).length() + 2;
    Integer loop = trace.loop();
    for (int i = 0; i < trace.steps().size(); i++) {
      step((i + 1) + ".", trace.steps().get(i), width);
      if (loop != null && loop == i && !trace.stutters()) {
        line(width + 2, CYCLE_STARTS);
      }
    }
    if (trace.closing() != null) {
      step("->", trace.closing(), width);
    }
    if (loop != null) {
      line(width + 2, loop(trace));
    }
  }

  private void step(String label, Trace.Step step, int width) {
    Trace.Move move = step.move();
    line(
        width + 1 - label.length(),
        label + " " + step.call() + (move == null ? "" : "  at " + move.place()));
    comment(width + 2, move == null ? "" : move.comment());
    if (showsStates) {
      step.state().forEach(variable -> line(width + 4, variable.name() + " = " + variable.text()));
    } else if (step.changes().isEmpty()) {
      line(width + 4, "(no change)");
    } else {
      step.changes().forEach(change -> line(width + 4, describe(change)));
    }
  }

  private void reason(Trace.Reason reason) {
    int indent = 2 + 2 * reason.depth();
    line(indent, describe(reason) + (reason.formula().isEmpty() ? "" : "  at " + reason.place()));
    comment(indent + 2, reason.comment());
    if (!reason.formula().isEmpty()) {
      reason.values().forEach(term -> line(indent + 2, "where " + describe(term)));
    }
  }

  private void comment(int indent, String text) {
    var row = new StringBuilder();
    for (String word : text.isEmpty() ? new String[0] : text.split(" ", -1)) {
      if (row.length() > 0 && row.length() + word.length() > COMMENT_COLUMNS) {
        line(indent, "\\*" + row);
        row.setLength(0);
      }
      row.append(' ').append(word);
    }
    if (row.length() > 0) {
      line(indent, "\\*" + row);
    }
  }

  private void line(int indent, String text) {
    out.append(" ".repeat(indent)).append(TextFormat.line(text)).append('\n');
    if (out.length() >= PIECE_CHARS) {
      sink.accept(out.toString());
      out.setLength(0);
    }
  }

  /** Puts a change in words. */
  public static String describe(Trace.Change change) {
    String after = change.after().isEmpty() ? "(gone)" : change.after();
    return switch (change.kind()) {
      case GAINS -> change.path() + " gains " + change.after();
      case LOSES -> change.path() + " loses " + change.before();
      case SET ->
          change.before().isEmpty()
              ? change.path() + " = " + change.after()
              : "%s: %s -> %s".formatted(change.path(), change.before(), after);
    };
  }

  /** Says what a part of a rule evaluates to, or for which values of a quantifier's names. */
  public static String describe(Trace.Reason reason) {
    if (!reason.formula().isEmpty()) {
      return reason.formula() + " is " + reason.truth();
    }
    return "for " + String.join(", ", reason.values().stream().map(TraceView::describe).toList());
  }

  public static String describe(Trace.Term term) {
    return term.text() + " = " + term.value();
  }

  /** Says how a lasso goes on after its last state. */
  public static String loop(Trace lasso) {
    return lasso.stutters()
        ? "This state repeats for ever."
        : "Back to state " + (Objects.requireNonNull(lasso.loop()) + 1) + ", for ever.";
  }

  public static String reasonsHeading(Trace trace) {
    return trace.loop() == null ? "In the last state" : "On this behaviour";
  }

  /** Says in one sentence what a trace ends in. */
  public static String headline(Violation violation) {
    Finding finding = violation.finding();
    List<Trace.Step> steps = violation.trace().steps();
    String action =
        finding.stepped() && !steps.isEmpty()
            ? steps.get(steps.size() - 1).name()
            : finding.action();
    String where = action.isEmpty() ? "" : " in " + action;
    String by = action.isEmpty() ? "" : " by " + action;
    return switch (finding.outcome()) {
      case INVARIANT -> "Invariant " + finding.name() + " is violated" + by + ".";
      case PROPERTY -> "Property " + finding.name() + " is violated" + by + ".";
      case LIVENESS ->
          steps.isEmpty()
              ? "Property " + finding.name() + " is violated."
              : "Property %s is violated by a behaviour that ends in %s."
                  .formatted(
                      finding.name(), violation.trace().stutters() ? "stuttering" : "a cycle");
      case REACH -> "The goal " + finding.name() + " is reached.";
      case ASSERTION -> "An assertion fails" + where + ".";
      case DEADLOCK -> "Deadlock: no step is possible.";
      case INVARIANT_ERROR -> "An invariant or a goal cannot be evaluated.";
      case PROPERTY_ERROR -> "A property cannot be evaluated.";
      case UNSUPPORTED -> "The spec reaches something that Fathom cannot check" + where + ".";
      default -> "The spec cannot be evaluated" + where + ".";
    };
  }
}
