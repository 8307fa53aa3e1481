/**
 * A job's log in the checkpoint store: the epochs that were claimed, the checkpoints that were
 * committed, and the result. It depends on {@code fathom.protocol}, and on Jackson once an entry is
 * read or written.
 */
package fathom.coordinator.recovery.journal;
