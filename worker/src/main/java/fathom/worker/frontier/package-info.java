/**
 * The data structures of one level, which spill to files when memory runs out. It may depend on
 * {@code records}, {@code resource} and {@code checkpoint.files}.
 */
package fathom.worker.frontier;
