package fathom.report.suite;

import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.protocol.Result;
import fathom.report.CheckReport;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import java.util.List;
import java.util.Locale;

/** A check's result, held against what was expected of it. */
public record SuiteResult(ExpectedResult entry, CheckReport report) {
  private static final List<String> VERDICTS =
      List.of(
          ExpectedResult.PASS, "deadlock", "assertion", "assumption", "postcondition", "unreached");

  /** Whether the result is the expected one. A check that has no answer never is. */
  public boolean isExpected() {
    if (expected().equals(ExpectedResult.PASS)) {
      return report.result().verdict().exitCode() == 0 && entry.after() == null;
    }
    return report.result().violations().stream().anyMatch(this::isWanted)
        || (entry.after() == null && expected().equals(failedCondition()));
  }

  /** Returns what is expected. A verdict may be in any case, unless a rule has that very name. */
  String expected() {
    String word = entry.outcome().toLowerCase(Locale.ROOT);
    Model.Description checked = report.result().description();
    boolean namesARule =
        checked != null
            && (checked.invariants().contains(entry.outcome())
                || checked.properties().contains(entry.outcome()));
    return VERDICTS.contains(word) && !namesARule ? word : entry.outcome();
  }

  private boolean isWanted(Result.Violation violation) {
    return rule(violation).equals(expected())
        && (entry.after() == null || lastActions(violation).contains(entry.after()));
  }

  /** Puts the result in the words of an expectation. */
  String found() {
    Result result = report.result();
    if (result.verdict().exitCode() == 0 && result.sample() != null) {
      return ExpectedResult.PASS
          + " in "
          + TextFormat.count(result.sample().behaviours(), "behaviour");
    } else if (result.verdict().exitCode() == 0) {
      return ExpectedResult.PASS
          + (result.verdict().passesWholeSearch() ? "" : " to depth " + result.depth())
          + (result.approximations().isEmpty() ? "" : " (approximate)");
    }
    List<Result.Violation> all = result.violations();
    if (all.isEmpty()) {
      return result.verdict().name();
    }
    Result.Violation shown = all.stream().filter(this::isWanted).findFirst().orElse(all.get(0));
    List<String> actions = lastActions(shown);
    return rule(shown)
        + (actions.isEmpty() ? "" : " after " + actions.get(0))
        + (all.size() == 1 ? "" : ", and " + (all.size() - 1) + " more");
  }

  /** Returns all that {@code check} would have shown. */
  String details() {
    return Summary.render(report);
  }

  String surprise() {
    return "expected " + entry.inWords() + ", but found " + found();
  }

  /** Returns the verdict of a check that failed with no trace, but by a fault of the model. */
  private String failedCondition() {
    String verdict = report.result().verdict().name();
    return List.of("assumption", "postcondition", "unreached").contains(verdict) ? verdict : "";
  }

  private static String rule(Result.Violation violation) {
    Outcome outcome = violation.finding().outcome();
    return outcome.breaksARule() ? violation.finding().name() : outcome.verdict();
  }

  /**
   * The last action goes by its own name, with or without its arguments, and by TLC's. A lasso has
   * none.
   */
  private static List<String> lastActions(Result.Violation violation) {
    List<Trace.Step> steps = violation.trace().steps();
    if (steps.isEmpty() || violation.trace().loop() != null) {
      return List.of();
    }
    Trace.Step last = steps.get(steps.size() - 1);
    return List.of(last.name(), last.call(), last.action());
  }
}
