/** Leads a run of random behaviours. It depends on {@code round}. */
package fathom.coordinator.simulation;
