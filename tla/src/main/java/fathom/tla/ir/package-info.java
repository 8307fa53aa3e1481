/**
 * A small typed language between TLA+ and bytecode. {@link fathom.tla.ir.IrBuilder} builds it, and
 * optimises as it builds. It depends on {@code fathom.tla.value} and {@code fathom.tla.runtime}.
 */
package fathom.tla.ir;
