/**
 * Reaches workers in other processes through Pekko Cluster, and notices when one is gone. It adapts
 * {@link fathom.coordinator.WorkerTransport} and holds none of the search's logic.
 */
package fathom.coordinator.cluster;
