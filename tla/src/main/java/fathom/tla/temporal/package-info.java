/**
 * Temporal logic over numbered atoms: from a formula to the patterns of {@link
 * fathom.model.Liveness}, and the truth of a formula on a lasso. It knows no TLA+, and depends on
 * {@code fathom.model} alone.
 */
package fathom.tla.temporal;
