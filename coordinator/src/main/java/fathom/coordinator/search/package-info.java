/**
 * Leads the breadth-first search for safety violations, level by level. Start at {@link
 * fathom.coordinator.search.BreadthFirstSearch}. It depends on {@code round}, and on {@code
 * liveness} for cycle checks.
 */
package fathom.coordinator.search;
