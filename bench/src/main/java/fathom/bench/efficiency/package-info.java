/**
 * Bounds how well a search would use many cores, from the CPU time of each thread between barriers.
 * It runs the real coordinator and workers in one process, and may depend on all of Fathom.
 */
package fathom.bench.efficiency;
