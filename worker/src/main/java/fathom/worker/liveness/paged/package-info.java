/**
 * Arrays and sets that may be larger than memory, for one thread. They share a bounded cache of
 * pages in front of one file. It depends on {@code fathom.worker.resource}.
 */
package fathom.worker.liveness.paged;
