/**
 * Runs random behaviours of a spec. It depends on {@code expand}, {@code replay}, {@code serial}
 * and what they use.
 */
package fathom.tla.simulate;
