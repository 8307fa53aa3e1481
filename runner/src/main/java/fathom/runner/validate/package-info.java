/** Checks logs against a trace spec, on this machine. It builds on {@code fathom.runner}. */
package fathom.runner.validate;
