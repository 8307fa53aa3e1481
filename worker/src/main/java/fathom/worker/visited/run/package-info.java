/**
 * Immutable sorted runs of fingerprints: what every run offers, the runs on the heap, their filters
 * and their merging. It may depend on {@code records} and {@code resource}.
 */
package fathom.worker.visited.run;
