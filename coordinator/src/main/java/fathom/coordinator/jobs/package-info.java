/**
 * A standing cluster's jobs: their records on disk, their queue, and the thread that runs them in
 * turn. It depends on {@code fathom.coordinator} and its team, and knows nothing of HTTP.
 */
package fathom.coordinator.jobs;
