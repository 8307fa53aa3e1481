/**
 * The visited set: for each shard, immutable sorted runs of fingerprints with their parents, in
 * memory or in RocksDB. It depends on {@code fathom.worker.resource} alone.
 */
package fathom.worker.visited;
