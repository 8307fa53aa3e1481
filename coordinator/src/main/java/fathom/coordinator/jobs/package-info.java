/**
 * Runs a standing cluster's jobs, one after another, from a durable queue. It depends on {@code
 * fathom.coordinator} and its cluster transport, and knows nothing of HTTP.
 */
package fathom.coordinator.jobs;
