/**
 * Static analyses that prove a spec's reductions safe. An analysis may answer "unknown", and never
 * answers wrongly. {@link fathom.tla.analysis.ReductionProofs} is the entry.
 *
 * <p>It may depend on {@code syntax}, {@code value} with {@code value.symmetry}, and {@code
 * fathom.model}.
 */
package fathom.tla.analysis;
