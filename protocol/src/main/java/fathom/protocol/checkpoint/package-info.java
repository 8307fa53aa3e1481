/**
 * What a checkpoint says, as plain values. Their names and fields are the stored format, which
 * {@code docs/recovery.md} describes and a fixture guards. It depends on {@code fathom.model}
 * alone.
 */
package fathom.protocol.checkpoint;
