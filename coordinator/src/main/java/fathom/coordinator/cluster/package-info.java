/**
 * The coordinator's transport to workers in other processes, over Pekko Cluster. It depends on
 * {@code fathom.transport}, and holds none of the search's logic.
 */
package fathom.coordinator.cluster;
