/**
 * A small typed language between TLA+ and bytecode. {@link fathom.model.ir.Build} builds it, and
 * optimises as it builds. It depends on {@code fathom.model.value} and {@code
 * fathom.model.runtime}.
 */
package fathom.model.ir;
