/**
 * How a thread holds a state: an id for each slot, and for each key of a flat collection. {@link
 * fathom.tla.state.StateView} is what compiled code reads and writes. It depends on {@code
 * fathom.tla.value} and {@code fathom.model}.
 */
package fathom.tla.state;
