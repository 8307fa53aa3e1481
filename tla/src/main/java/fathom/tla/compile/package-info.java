/**
 * Splits a spec's formulas into separately compiled parts, with TLC's meaning. {@link
 * fathom.tla.compile.Compiler} is the entry. A <em>rule</em> is anything that is checked: an
 * invariant, a property or a goal. A <em>term</em> is an expression with its scope.
 *
 * <p>It may depend on its subpackages, {@code analysis}, {@code codegen}, {@code temporal} and all
 * that those depend on.
 */
package fathom.tla.compile;
