/**
 * The visited set: for each shard, immutable sorted runs of fingerprints with their parents, in
 * memory or in RocksDB. Start at {@link fathom.worker.visited.VisitedSet}, against which {@code
 * search.Deduplicator} tests each level's candidates. It may depend on the packages below it, on
 * {@code checkpoint.files}, and on what those depend on.
 */
package fathom.worker.visited;
