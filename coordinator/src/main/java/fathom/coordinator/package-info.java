/**
 * Leads a job: its epochs, the level barrier, checkpoints, the verdict and the traces. {@link
 * fathom.coordinator.Lifecycle} is a plain state machine, and a {@link
 * fathom.coordinator.WorkerTransport} carries its commands. This package depends on {@code
 * fathom.protocol} and {@code fathom.model}, never on a worker or on Pekko.
 */
package fathom.coordinator;
