/**
 * The messages between the coordinator and a worker. Start at {@link
 * fathom.protocol.control.Command}. They are never stored. It may depend on {@code fathom.model}
 * and on the protocol's other plain values.
 */
package fathom.protocol.control;
