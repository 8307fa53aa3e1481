/**
 * A small typed language between TLA+ and bytecode. {@link fathom.tla.ir.IrBuilder} optimises as it
 * builds.
 *
 * <p>It may depend on {@code runtime}, {@code value} and {@code fathom.model}.
 */
package fathom.tla.ir;
