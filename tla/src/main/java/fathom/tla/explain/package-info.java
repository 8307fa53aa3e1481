/**
 * Turns a path of states into a trace that a person can read. It depends on {@code step} and the
 * compiler.
 */
package fathom.tla.explain;
