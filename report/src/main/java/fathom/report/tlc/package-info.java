/**
 * A result in the words of TLC, for scripts and editors that were written for it. It builds on
 * {@code fathom.report.text}.
 */
package fathom.report.tlc;
