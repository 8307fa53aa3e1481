/** The result file of {@code --json}. It builds on {@code fathom.report.text}. */
package fathom.report.json;
