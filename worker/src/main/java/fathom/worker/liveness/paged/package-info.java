/**
 * Collections for many threads, which may be larger than memory. They share a bounded cache of
 * pages in front of one file. It may depend on {@code resource}.
 */
package fathom.worker.liveness.paged;
