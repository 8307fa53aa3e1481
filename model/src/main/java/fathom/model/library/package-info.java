/**
 * Native operators: those of the standard modules, and the CommunityModules operators whose
 * definitions are too slow to use. It depends on the values and the runtime, and on {@code
 * fathom.model.ir} to describe them.
 */
package fathom.model.library;
