/**
 * A result as text for the terminal. It depends only on {@code fathom.report} and on the values
 * that a result holds, so it serves any way to run a check.
 */
package fathom.report.text;
