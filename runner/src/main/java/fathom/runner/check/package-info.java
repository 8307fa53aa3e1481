/**
 * Runs one check on this machine, from its files to its report. It builds on {@code
 * fathom.runner.local}.
 */
package fathom.runner.check;
