/**
 * What the compiler produces: a spec as runnable parts.
 *
 * <p>It may depend on {@code codegen}, {@code ir}, {@code runtime}, {@code state}, {@code temporal}
 * and {@code fathom.model}.
 */
package fathom.tla.compile.part;
