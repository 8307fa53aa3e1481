/**
 * A worker: it expands its part of each level, routes the successors to their owners, and settles
 * those that it owns. It sees a spec only as a {@link fathom.model.Model}, and the coordinator only
 * as the commands of {@code fathom.protocol}.
 */
package fathom.worker.search;
