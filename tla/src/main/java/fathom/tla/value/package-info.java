/**
 * TLA+ values, with TLC's order, their hashes and their text. It depends only on {@code
 * fathom.model}.
 */
package fathom.tla.value;
