/** Fingerprints states under a symmetry or a view. It depends on {@code step} and {@code state}. */
package fathom.tla.reduce;
