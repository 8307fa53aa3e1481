/**
 * The vocabulary of a cycle check: its tasks, with their results. {@code docs/liveness.md} has the
 * algorithm. These are plain values that depend on nothing.
 */
package fathom.protocol.liveness;
