/**
 * A worker's part of a simulation, which runs numbered random behaviours. It may depend on {@code
 * resource}, {@code fathom.model} and {@code fathom.protocol}.
 */
package fathom.worker.simulation;
