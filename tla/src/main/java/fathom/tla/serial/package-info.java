/**
 * The search in TLC's order, on one thread and in memory, for a spec that reads or sets what
 * depends on that order. It may depend on {@code step}, {@code expand}, {@code replay} and what
 * those use.
 */
package fathom.tla.serial;
