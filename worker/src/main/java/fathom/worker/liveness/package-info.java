/**
 * A worker's part of the check for fair cycles, which {@code docs/liveness.md} describes. Start at
 * {@link fathom.worker.liveness.LivenessWorker}. It may depend on the packages below it, {@code
 * exchange}, {@code candidates} and what those depend on.
 */
package fathom.worker.liveness;
