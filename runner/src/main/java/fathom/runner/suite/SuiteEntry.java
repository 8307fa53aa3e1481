package fathom.runner.suite;

import fathom.report.suite.ExpectedResult;
import fathom.report.text.TextFormat;
import fathom.runner.ModelOptions;

/** One check of a suite. An entry of the file that sweeps becomes several. */
public record SuiteEntry(ModelOptions model, ExpectedResult expected) {
  /** The line that says that the suite has got to this check. The index starts at 0. */
  String heading(int index, int count) {
    return (index + 1) + "/" + count + " " + TextFormat.line(expected.name());
  }
}
