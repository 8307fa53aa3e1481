/**
 * A worker's part in the search for fair cycles, which {@code docs/liveness.md} describes. Start at
 * {@link fathom.worker.cycles.Cycles}. It reads the log of {@code fathom.worker.edges}, and keeps
 * all that grows with the graph in {@code fathom.worker.paged}.
 */
package fathom.worker.cycles;
