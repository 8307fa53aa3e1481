/** TLC's flags and TLC's output, for scripts and editors that were written for it. */
package fathom.report.tlc;
