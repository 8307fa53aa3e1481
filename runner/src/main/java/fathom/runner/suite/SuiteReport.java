package fathom.runner.suite;

import fathom.protocol.Result;
import fathom.report.Warnings;
import fathom.report.text.Table;
import fathom.report.text.TextFormat;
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
  public static String render(List<SuiteResult> judgements, int planned) {
    var out = new StringBuilder();
    var warnings = new StringBuilder();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("", "Check", "Expected", "Found", "States", "Time"));
    int surprises = 0;
    for (SuiteResult judgement : judgements) {
      SuiteEntry entry = judgement.entry();
      Result result = judgement.account().result();
      if (!judgement.isExpected()) {
        surprises++;
        out.append(
            TextFormat.line(entry.place() + ": " + entry.name() + ": " + judgement.surprise()));
        out.append("\n\n").append(TextFormat.lines(judgement.details())).append('\n');
      } else if (judgement.expected().equals(SuiteEntry.PASS)) {
        for (String warning : Warnings.withApproximations(result)) {
          warnings
              .append(TextFormat.line("Warning in " + entry.name() + ": " + warning))
              .append('\n');
        }
      }
      rows.add(
          List.of(
              judgement.isExpected() ? "ok" : "FAIL",
              entry.name(),
              entry.expectation(),
              judgement.found(),
              result.sample() == null ? TextFormat.count(result.distinct()) : "-",
              TextFormat.time(judgement.account().time())));
    }
    out.append(Table.render(rows, "llllrr")).append('\n').append(warnings);
    out.append(TextFormat.count(planned, "check")).append(": ");
    out.append(judgements.size() - surprises).append(" as expected");
    out.append(surprises == 0 ? "" : ", " + TextFormat.count(surprises, "surprise"));
    out.append(
        planned == judgements.size() ? "" : ", " + (planned - judgements.size()) + " not run");
    return out.append(".\n").toString();
  }
}
