/**
 * Lowers a parsed spec to {@code fathom.tla.ir}, with TLC's meaning. {@link
 * fathom.tla.compile.Compiler} is the way in. It depends on the syntax, the IR, the library and the
 * code generator.
 */
package fathom.tla.compile;
