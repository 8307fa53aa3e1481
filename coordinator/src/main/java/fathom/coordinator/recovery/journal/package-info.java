/**
 * A job's log in the checkpoint store. {@link fathom.coordinator.recovery.journal.Journal#commit}
 * is the commit point of a checkpoint. It depends on {@code fathom.protocol} and {@code
 * fathom.storage}, and loads Jackson only once an entry is read or written.
 */
package fathom.coordinator.recovery.journal;
