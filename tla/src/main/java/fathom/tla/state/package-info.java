/**
 * How a state is represented: a row of small ids in memory, a block of bytes between processes. It
 * depends on {@code fathom.tla.value} and {@code fathom.model}.
 */
package fathom.tla.state;
