/**
 * Reads the command line of TLC. It depends on {@code fathom.runner.tlc}, but not on {@code
 * fathom.cli}.
 */
package fathom.cli.tlc;
