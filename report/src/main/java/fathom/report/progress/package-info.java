/** Shows a run while it lasts. It builds on {@code fathom.report.text}. */
package fathom.report.progress;
