/**
 * Applies permutations of model values to values, for symmetry reduction.
 *
 * <p>It may depend on {@code value}.
 */
package fathom.tla.value.symmetry;
