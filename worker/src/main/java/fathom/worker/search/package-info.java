/**
 * A worker's part of the breadth-first search, which {@link fathom.worker.search.SearchWorker}
 * drives. A successor passes through these classes:
 *
 * <ol>
 *   <li>{@code Expander} generates it, and drops it if the thread's {@code RecentCache} has it.
 *   <li>{@code CandidateRouter} sends it, as a <em>candidate</em>, to the owner of its fingerprint.
 *   <li>{@code CandidateInbox} holds it there until the level is complete.
 *   <li>{@code Deduplicator} <b>decides whether it is new</b>, against the level's other candidates
 *       and the {@code VisitedSet}. If so, it joins the next {@code Frontier}.
 * </ol>
 *
 * <p>It may depend on the worker's packages for storage and exchange. Of liveness it knows only
 * {@code liveness.edges}.
 */
package fathom.worker.search;
