/**
 * A worker's part of a checkpoint, section by section. It may depend on the packages whose state it
 * saves: {@code candidates}, {@code frontier}, {@code visited} and {@code liveness.edges}.
 */
package fathom.worker.checkpoint;
