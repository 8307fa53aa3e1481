/**
 * Generates JVM classes from {@code ir} with ASM. {@link fathom.tla.codegen.CodeGenerator} is the
 * entry.
 *
 * <p>It may depend on {@code ir}, {@code runtime}, {@code value} and {@code fathom.model}.
 */
package fathom.tla.codegen;
