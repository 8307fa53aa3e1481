/**
 * The tasks of a search for fair cycles, and what they find. {@code docs/liveness.md} has the
 * algorithm. These are plain values that depend on nothing.
 */
package fathom.protocol.liveness;
