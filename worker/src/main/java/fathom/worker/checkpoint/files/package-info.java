/**
 * A worker's files in the checkpoint store, as streams of checksummed chunks. It depends on {@code
 * fathom.protocol} and {@code fathom.worker.resource}, and knows nothing of what the chunks hold.
 */
package fathom.worker.checkpoint.files;
