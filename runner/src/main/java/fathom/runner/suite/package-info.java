/**
 * Runs the checks that a suite file lists. It builds on {@code fathom.runner.check}, {@code
 * fathom.runner.remote} and {@code fathom.report.suite}.
 */
package fathom.runner.suite;
