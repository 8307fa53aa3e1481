/**
 * Runs a standing cluster's jobs side by side, from a durable queue. It depends on {@code
 * fathom.coordinator} and on {@code sharing}, which divides the workers, and knows nothing of HTTP.
 */
package fathom.coordinator.jobs;
