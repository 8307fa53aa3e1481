package fathom.runner.suite;

import fathom.report.suite.ExpectedResult;
import fathom.runner.ModelOptions;

/** One check of a suite. An entry of the file that sweeps becomes several. */
public record SuiteEntry(ModelOptions model, ExpectedResult expected) {}
