/**
 * Turns {@code fathom.tla.ir} into JVM classes with ASM, and maps their stack frames back to the
 * spec. It depends on the IR and the runtime.
 */
package fathom.tla.codegen;
