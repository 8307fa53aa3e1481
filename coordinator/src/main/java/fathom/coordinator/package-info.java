/**
 * Leads a search: the level barrier, the verdict and the traces. {@link fathom.coordinator.Search}
 * is a plain state machine, and a {@link fathom.coordinator.Team} carries its commands. This
 * package depends on {@code fathom.protocol} and {@code fathom.model}, never on a worker or on
 * Pekko.
 */
package fathom.coordinator;
