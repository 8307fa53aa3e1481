/**
 * Records the labelled edges that the search finds, in a log that spills to a file. It may depend
 * on {@code frontier}, {@code exchange} and what those depend on.
 */
package fathom.worker.liveness.edges;
