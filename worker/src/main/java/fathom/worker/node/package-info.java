/**
 * Runs a worker in a process of its own, as a member of a cluster. It is the only package of the
 * worker that may depend on {@code fathom.tla}, {@code fathom.report} or Pekko.
 */
package fathom.worker.node;
