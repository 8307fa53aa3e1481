/**
 * States as blocks of bytes, which mean the same in every thread and process. It depends on {@code
 * state} and {@code value}.
 */
package fathom.tla.state.block;
