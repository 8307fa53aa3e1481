/**
 * Expands a state into its successors, for a search. It depends on {@code step}, {@code memo} and
 * {@code reduce}.
 */
package fathom.tla.expand;
