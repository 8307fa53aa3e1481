/**
 * Draws conclusions from the flow of a spec. {@link fathom.tla.analysis.proof.ReductionProofs}
 * proves the reductions that a config declares, and {@link
 * fathom.tla.analysis.proof.ReductionFinder} finds all that can be proved.
 *
 * <p>It may depend on the other packages of {@code analysis}, {@code normal}, {@code syntax},
 * {@code value} with {@code value.symmetry}, and {@code fathom.model}.
 */
package fathom.tla.analysis.proof;
