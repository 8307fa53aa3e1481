/**
 * A parsed spec as plain data, with every name resolved. It stands between SANY, whose classes live
 * only as long as a parse, and the compiler.
 *
 * <p>It may depend on {@code fathom.model}.
 */
package fathom.tla.syntax;
