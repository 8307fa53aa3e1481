/**
 * A worker's files in the checkpoint store, as streams of checksummed chunks. It knows nothing of
 * what the chunks hold. It may depend on {@code resource}, {@code fathom.protocol} and {@code
 * fathom.storage}.
 */
package fathom.worker.checkpoint.files;
