/**
 * A worker's part in the search for fair cycles, which {@code docs/liveness.md} describes. Start at
 * {@link fathom.worker.liveness.LivenessWorker}. It reads the log of {@code
 * fathom.worker.liveness.edges}, and keeps all that grows with the graph in {@code
 * fathom.worker.liveness.paged}.
 */
package fathom.worker.liveness;
