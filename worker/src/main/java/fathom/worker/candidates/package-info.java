/**
 * Holds a level's <em>candidates</em>, the successors that {@code search.Deduplicator} has yet to
 * decide on. It may depend on {@code frontier}, {@code visited}, {@code exchange} and what those
 * depend on.
 */
package fathom.worker.candidates;
