/**
 * Native operators: those of the standard modules, and the CommunityModules operators whose
 * definitions are too slow to use. {@code Registry} lists them with their effects, and {@code
 * Library} tells which of a spec's definitions they stand for. It depends on the syntax, the values
 * and the runtime, and on {@code fathom.tla.ir} to describe them.
 */
package fathom.tla.stdlib;
