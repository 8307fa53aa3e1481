/**
 * The behaviour graph that a cycle check explores, in product with an automaton. It may depend on
 * {@code liveness.paged}, {@code liveness.edges}, {@code frontier} and {@code resource}.
 */
package fathom.worker.liveness.graph;
