/**
 * Finds behaviours that together take every step of a small model, for {@code --tests}. It depends
 * on {@code expand}, {@code explain} and what they use.
 */
package fathom.tla.cover;
