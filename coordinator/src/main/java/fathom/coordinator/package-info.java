/**
 * Runs one job from its first epoch to its result. {@link fathom.coordinator.Lifecycle} is a plain
 * state machine, whose commands a {@link fathom.coordinator.WorkerTransport} carries. Each {@code
 * Epoch} drives the exploration of the job's {@code SearchMode}. Checkpoints are committed by
 * {@link fathom.coordinator.recovery.CheckpointCommitter}.
 *
 * <p>It depends on {@code search}, {@code simulation}, {@code recovery} and {@code round}, never on
 * a worker or on Pekko.
 */
package fathom.coordinator;
