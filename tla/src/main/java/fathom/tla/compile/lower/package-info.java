/**
 * Lowers TLA+ expressions to {@code ir}, in TLC's order of evaluation. The classes that {@link
 * fathom.tla.compile.lower.Lowering} holds are one recursive visitor of the syntax, split by kind
 * of expression.
 *
 * <p>It may depend on {@code compile.scope}, {@code compile.part} and all that those depend on.
 */
package fathom.tla.compile.lower;
