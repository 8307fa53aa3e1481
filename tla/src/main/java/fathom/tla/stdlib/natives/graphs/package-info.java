/**
 * The natives of {@code Graphs} and {@code UndirectedGraphs}.
 *
 * <p>It may depend on {@code natives}, {@code value} and {@code runtime}.
 */
package fathom.tla.stdlib.natives.graphs;
