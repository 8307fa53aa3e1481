/**
 * Carries control messages between the nodes of a Pekko cluster, for both ends. It depends on
 * {@code fathom.protocol}, Pekko and Jackson. A check in one process never loads it.
 */
package fathom.transport.pekko;
