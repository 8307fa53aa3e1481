/**
 * Static analyses of a parsed spec: what its formulas read and write, and which of its reductions
 * are safe. An analysis may answer "unknown", and never answers wrongly. It depends on {@code
 * syntax}, {@code library} and {@code value}.
 */
package fathom.tla.analysis;
