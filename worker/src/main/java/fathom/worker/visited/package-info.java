/**
 * The visited set: for each shard, immutable sorted runs of fingerprints with their parents, in
 * memory or in RocksDB. Start at {@link fathom.worker.visited.VisitedSet}, against which {@code
 * search.Deduplicator} tests each level's candidates. It may depend on {@code records}, {@code
 * resource} and {@code checkpoint.files}.
 */
package fathom.worker.visited;
