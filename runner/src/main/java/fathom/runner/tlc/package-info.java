/**
 * Runs a check as TLC would, with its directories, output and exit codes. It builds on {@code
 * fathom.runner.check} and {@code fathom.report.tlc}.
 */
package fathom.runner.tlc;
