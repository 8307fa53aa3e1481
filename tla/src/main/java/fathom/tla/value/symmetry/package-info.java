/**
 * Groups of permutations of model values and strings, and hashes that no permutation changes.
 *
 * <p>It may depend on {@code value}.
 */
package fathom.tla.value.symmetry;
