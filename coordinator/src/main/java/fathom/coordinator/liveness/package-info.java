/**
 * Leads the distributed search for fair cycles. Start at {@link
 * fathom.coordinator.liveness.CycleSearch}. It depends on {@code round}.
 */
package fathom.coordinator.liveness;
