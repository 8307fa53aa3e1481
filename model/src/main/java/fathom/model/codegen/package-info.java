/**
 * Turns {@code fathom.model.ir} into JVM classes with ASM, and maps their stack frames back to the
 * spec. It depends on the IR and the runtime.
 */
package fathom.model.codegen;
