/**
 * Lowers a parsed spec to {@code fathom.model.ir}, with TLC's meaning. {@link
 * fathom.model.compile.Compiler} is the way in. It depends on the syntax, the IR, the library and
 * the code generator.
 */
package fathom.model.compile;
