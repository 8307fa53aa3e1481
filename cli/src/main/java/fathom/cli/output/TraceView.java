package fathom.cli.output;

import fathom.model.Finding;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import java.util.List;

/** Shows a violation: what broke, the first state whole, and then only what each step changed. */
final class TraceView {
  private TraceView() {}

  static String render(Violation violation) {
    var out = new StringBuilder(Text.line(headline(violation.finding())));
    List<Trace.Step> steps = violation.trace().steps();
    if (!steps.isEmpty()) {
      out.append(" A shortest trace has ").append(Text.count(steps.size(), "state")).append(":\n");
    }
    out.append('\n');
    int width = Integer.toString(steps.size()).length() + 2;
    List<Trace.Variable> before = List.of();
    for (int i = 0; i < steps.size(); i++) {
      Trace.Step step = steps.get(i);
      String number = Integer.toString(i + 1);
      out.append(" ".repeat(width - number.length())).append(number).append(". ");
      out.append(Text.line(step.action())).append('\n');
      appendChanges(out, " ".repeat(width + 4), before, step.state());
      before = step.state();
    }
    if (violation.trace().problem() != null) {
      out.append('\n').append(ProblemView.render(violation.trace().problem()));
    }
    return out.toString();
  }

  private static void appendChanges(
      StringBuilder out, String indent, List<Trace.Variable> before, List<Trace.Variable> state) {
    List<Trace.Variable> changed = state.stream().filter(v -> !before.contains(v)).toList();
    if (changed.isEmpty() && !state.isEmpty()) {
      out.append(indent).append("(no change)\n");
    }
    for (Trace.Variable variable : changed) {
      out.append(indent).append(Text.line(variable.name())).append(" = ");
      out.append(variable.text().replace("\n", "\n" + indent + "  ")).append('\n');
    }
  }

  private static String headline(Finding finding) {
    String where = finding.action().isEmpty() ? "" : " in " + finding.action();
    String by = finding.action().isEmpty() ? "" : " by " + finding.action();
    return switch (finding.outcome()) {
      case INVARIANT -> "Invariant " + finding.name() + " is violated" + by + ".";
      case PROPERTY -> "Property " + finding.name() + " is violated" + by + ".";
      case ASSERTION -> "An assertion fails" + where + ".";
      case DEADLOCK -> "Deadlock: no step is possible.";
      case INVARIANT_ERROR -> "An invariant cannot be evaluated.";
      case PROPERTY_ERROR -> "A property cannot be evaluated.";
      case UNSUPPORTED -> "The spec reaches something that Fathom cannot check" + where + ".";
      default -> "The spec cannot be evaluated" + where + ".";
    };
  }
}
