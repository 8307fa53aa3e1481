/**
 * Lets a job survive faults. {@link fathom.coordinator.recovery.CheckpointCommitter} is where a
 * checkpoint is taken and committed. It depends on {@code round}, and on {@code journal} for the
 * stored log.
 */
package fathom.coordinator.recovery;
