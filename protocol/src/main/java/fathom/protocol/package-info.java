/**
 * What crosses a process boundary: a {@link fathom.protocol.Job}, the {@link
 * fathom.protocol.control.Command}s that lead its search and the {@link
 * fathom.protocol.control.Report}s that answer them. These are plain values that depend on {@code
 * fathom.model} alone.
 */
package fathom.protocol;
