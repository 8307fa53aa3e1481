/**
 * A parsed spec and its config, as plain data with every name resolved. It stands between SANY,
 * whose classes live only as long as a parse, and the compiler. It depends on {@code fathom.model}.
 */
package fathom.tla.syntax;
