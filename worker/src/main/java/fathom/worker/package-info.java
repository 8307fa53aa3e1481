/**
 * A worker, which carries out the coordinator's commands. Start at {@link fathom.worker.Worker},
 * which passes them to a safety, liveness or simulation job. Successors are deduplicated in {@code
 * search.Deduplicator}.
 *
 * <p>It may depend on every package below it except {@code node}. It sees a spec only as a {@link
 * fathom.model.Model}, and the coordinator only through {@code fathom.protocol}.
 */
package fathom.worker;
