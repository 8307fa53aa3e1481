package fathom.report.text;

import fathom.model.Finding;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.report.trace.MessageFlow;
import fathom.report.trace.StepCaption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Shows a trace: the first state, what each step did, and why the rule is false. */
public final class TraceView {
  /** Marks the state to which a lasso comes back. */
  public static final String CYCLE_STARTS = "The cycle starts in this state.";

  /** The width of steps and reasons where that of the terminal is not known. */
  private static final int USUAL_COLUMNS = 100;

  /** How much text is gathered before it is passed on. */
  private static final int PIECE_CHARS = 1 << 16;

  private final StringBuilder out = new StringBuilder();
  private final boolean showsStates;
  private final int terminalColumns;
  private final Consumer<String> sink;
  private final Set<String> comments = new HashSet<>();
  private final List<Violation> shown = new ArrayList<>();

  /**
   * Makes a view that shows each comment, and each beginning of a trace, only once.
   *
   * @param showsStates whether each state is shown whole, and not only what changed
   * @param terminalColumns 0 if it is not known
   */
  TraceView(boolean showsStates, int terminalColumns, Consumer<String> sink) {
    this.showsStates = showsStates;
    this.terminalColumns = terminalColumns;
    this.sink = sink;
  }

  /** Shows a violation, or the trace to a goal, piece by piece. */
  void write(SameCause cause, boolean isShortest) {
    Violation violation = cause.first();
    int length = violation.trace().steps().size();
    String trace =
        isShortest && violation.trace().loop() == null ? "A shortest trace" : "Its trace";
    String kind =
        violation.origin() == null
            ? trace + " has " + TextFormat.count(length, "state")
            : SampleView.origin(violation.origin(), length);
    String shortest = length == 0 ? "" : " " + kind + ":\n";
    sink.accept(fit(TextFormat.line(headline(violation)) + shortest + "\n"));
    try {
      trace(violation.trace());
      shown.add(violation);
    } catch (OutOfMemoryError e) {
      out.setLength(0);
      sink.accept("The rest of the trace does not fit in memory.\n");
    }
    sink.accept(
        fit(cause.others().isEmpty() ? "" : TextFormat.line(cause.elsewhere()) + "\n") + "\n");
  }

  /**
   * Shows the steps and what ends them.
   *
   * @param terminalColumns 0 if it is not known
   */
  public static String render(Trace trace, boolean showsStates, int terminalColumns) {
    var text = new StringBuilder();
    new TraceView(showsStates, terminalColumns, text::append).trace(trace);
    return text.toString();
  }

  private String fit(String lines) {
    return TextFormat.fit(lines, 2, terminalColumns);
  }

  private void trace(Trace trace) {
    steps(trace);
    if (trace.missing() != null) {
      out.append(fit(TextFormat.line(missing(trace)) + "\n"));
    }
    if (!trace.reasons().isEmpty()) {
      out.append('\n').append(reasonsHeading(trace)).append(":\n");
      trace.reasons().forEach(this::reason);
    }
    if (trace.problem() != null) {
      out.append('\n').append(fit(ProblemView.render(trace.problem())));
    }
    sink.accept(out.toString());
    out.setLength(0);
  }

  /** Says why a trace that is {@link Trace#missing} has no steps. */
  public static String missing(Trace trace) {
    return "There is no trace: " + trace.missing() + ".";
  }

  private void steps(Trace trace) {
    int length = trace.steps().size();
    int width = Integer.toString(length).length() + 2;
    Integer loop = trace.loop();
    MessageFlow flow = MessageFlow.of(trace);
    for (int i = sharedSteps(trace, width); i < length; i++) {
      step((i + 1) + ".", new StepCaption(trace.steps().get(i), flow.actor(i)), width);
      if (loop != null && loop == i && !trace.stutters()) {
        line(width + 2, CYCLE_STARTS);
      }
    }
    if (trace.closing() != null) {
      step("->", new StepCaption(trace.closing(), flow.actor(length)), width);
    }
    if (loop != null) {
      line(width + 2, loop(trace));
    }
  }

  /** Refers to the earlier trace that shares most of this one's start, and returns how much. */
  private int sharedSteps(Trace trace, int width) {
    List<Trace.Step> steps = trace.steps();
    int limit = trace.loop() == null ? steps.size() - 1 : trace.loop();
    int most = 0;
    String source = "";
    for (Violation earlier : shown) {
      List<Trace.Step> others = earlier.trace().steps();
      int same = 0;
      while (same < Math.min(limit, others.size()) && steps.get(same).equals(others.get(same))) {
        same++;
      }
      if (same >= most) {
        most = same;
        source =
            earlier == shown.get(shown.size() - 1)
                ? "in the trace above."
                : "under \"" + headline(earlier) + "\"";
      }
    }
    if (most > 0) {
      line(width - 1, (most == 1 ? "1" : "1-" + most) + ". The same as " + source);
    }
    return most;
  }

  private void step(String label, StepCaption caption, int width) {
    Trace.Step step = caption.step();
    Trace.Move move = step.move();
    line(
        width + 1 - label.length(),
        width + 4,
        label + " " + caption.title() + (move == null ? "" : "  at " + move.place()));
    comment(width + 2, move == null ? "" : move.comment());
    step.choices().forEach(choice -> line(width + 2, "with " + describe(choice)));
    if (showsStates) {
      step.state().forEach(variable -> line(width + 4, variable.name() + " = " + variable.text()));
    } else if (step.changes().isEmpty()) {
      line(width + 4, "(no change)");
    } else {
      caption.changes().forEach(change -> line(width + 4, describe(change)));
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
    if (!text.isEmpty() && comments.add(text)) {
      String mark = " ".repeat(Math.min(indent, columns() / 2)) + "\\* ";
      int room = Math.min(columns(), USUAL_COLUMNS) - mark.length();
      LineWrapper.wrapProse(TextFormat.line(text), room, row -> row(mark + row));
    }
  }

  private int columns() {
    return terminalColumns > 0 ? terminalColumns : USUAL_COLUMNS;
  }

  private void line(int indent, String text) {
    line(indent, indent + 4, text);
  }

  private void line(int indent, int hanging, String text) {
    LineWrapper.wrap(TextFormat.line(text), indent, hanging, columns(), this::row);
  }

  private void row(String text) {
    out.append(text).append('\n');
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
    String action = violation.lastAction();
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
      case REACH ->
          finding.name().isEmpty()
              ? "The path ends here."
              : "The goal " + finding.name() + " is reached.";
      case ASSERTION -> "An assertion fails" + where + ".";
      case DEADLOCK -> "Deadlock: no step is possible.";
      case INVARIANT_ERROR -> "An invariant or a goal cannot be evaluated.";
      case PROPERTY_ERROR -> "A property cannot be evaluated.";
      case UNSUPPORTED -> "The spec reaches something that Fathom cannot check" + where + ".";
      default -> "The spec cannot be evaluated" + where + ".";
    };
  }
}
