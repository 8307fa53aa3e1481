/**
 * The labelled edges of the states that a worker has expanded, as a log of blocks that spills to a
 * file. It depends on {@code fathom.worker.frontier} for that, and on {@code
 * fathom.worker.checkpoint.files} to save them.
 */
package fathom.worker.liveness.edges;
