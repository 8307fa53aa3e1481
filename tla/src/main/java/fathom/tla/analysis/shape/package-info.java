/**
 * Abstract values. A {@link fathom.tla.analysis.shape.Shape} says which values an expression can
 * have, and which {@link fathom.tla.analysis.shape.Cell}s of the state each of its parts depends
 * on.
 *
 * <p>It may depend on {@code value} with {@code value.symmetry}, and {@code fathom.model}.
 */
package fathom.tla.analysis.shape;
