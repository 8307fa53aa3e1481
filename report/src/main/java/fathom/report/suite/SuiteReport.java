package fathom.report.suite;

import fathom.protocol.Result;
import fathom.report.text.Table;
import fathom.report.text.TextFormat;
import fathom.report.text.Warnings;
import java.util.ArrayList;
import java.util.List;

/** What a suite prints: each surprise in full, then one table, the warnings and the count. */
public final class SuiteReport {
  private SuiteReport() {}

  /**
   * Reports on the checks that ran.
   *
   * @param planned how many the suite has
   */
  public static String render(List<SuiteResult> checks, int planned) {
    var out = new StringBuilder();
    var warnings = new StringBuilder();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("", "Check", "Expected", "Found", "States", "Time"));
    int surprises = 0;
    for (SuiteResult check : checks) {
      ExpectedResult entry = check.entry();
      Result result = check.report().result();
      if (!check.isExpected()) {
        surprises++;
        out.append(TextFormat.line(entry.place() + ": " + entry.name() + ": " + check.surprise()));
        out.append("\n\n").append(TextFormat.lines(check.details())).append('\n');
      } else if (check.expected().equals(ExpectedResult.PASS)) {
        for (String warning : Warnings.withApproximations(result)) {
          warnings
              .append(TextFormat.line("Warning in " + entry.name() + ": " + warning))
              .append('\n');
        }
      }
      rows.add(
          List.of(
              check.isExpected() ? "ok" : "FAIL",
              entry.name(),
              entry.inWords(),
              check.found(),
              result.sample() == null ? TextFormat.count(result.distinct()) : "-",
              TextFormat.time(check.report().time())));
    }
    out.append(Table.render(rows, "llllrr")).append('\n').append(warnings);
    out.append(TextFormat.count(planned, "check")).append(": ");
    out.append(checks.size() - surprises).append(" as expected");
    out.append(surprises == 0 ? "" : ", " + TextFormat.count(surprises, "surprise"));
    out.append(planned == checks.size() ? "" : ", " + (planned - checks.size()) + " not run");
    return out.append(".\n").toString();
  }
}
