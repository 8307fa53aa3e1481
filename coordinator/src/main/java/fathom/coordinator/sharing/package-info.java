/**
 * Decides which job of a standing cluster has which workers. {@link
 * fathom.coordinator.sharing.Allocation} is the rule, and {@link
 * fathom.coordinator.sharing.ClusterScheduler} the state machine that moves workers by it. It
 * starts no thread and touches no file, and knows a job only by its events and commands.
 */
package fathom.coordinator.sharing;
