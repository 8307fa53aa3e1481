/**
 * What the user reads: progress, traces, the summary and the result file. It depends only on the
 * values of {@code fathom.protocol} and {@code fathom.model}, so it serves any way to run a check.
 */
package fathom.report.text;
